#include "oracle/rtl_report.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "oracle/compare_report.h"
#include "support/text.h"

namespace gfsim::oracle {
namespace {

constexpr std::size_t max_fields_shown = 12;

std::string instruction_lines(const RtlCheck& check) {
  const auto& [model, rtl] = check.instructions;
  const auto line = [](const char* label, const std::optional<DivergentInstruction>& instruction) {
    if (!instruction) return std::string();
    return fmt::format("  {}: sequence {} ({}, trace line {})\n", label, instruction->sequence,
                       name_of(instruction->opcode), instruction->line);
  };
  if (model && rtl && model->position != rtl->position)
    return line("instruction in the model", model) + line("instruction in the RTL", rtl);
  return line("instruction", model ? model : rtl);
}

std::string lockstep_divergence_text(const RtlCheck& check, const RtlDivergence& divergence) {
  std::string text =
      fmt::format("MISMATCH: rtl differs from model\nfirst divergence: {}{}\n", divergence.place(),
                  check.core ? fmt::format(", block {}", *check.core) : "");
  if (check.passes > 1)
    text += fmt::format("  in pass {}, with {}\n", check.passes, conditions_of_pass(check.passes));
  if (check.core) {
    text += instruction_lines(check);
  } else if (divergence.kind == RtlDivergence::Kind::transfer) {
    text += fmt::format("  token: number {} of that queue, from 0\n", divergence.ordinal);
  }
  for (std::size_t i = 0; i < std::min(divergence.fields.size(), max_fields_shown); ++i) {
    const auto& [field, model, rtl] = divergence.fields[i];
    text += fmt::format("  field {}: model {}, rtl {}\n", field, model, rtl);
  }
  if (divergence.fields.size() > max_fields_shown)
    text += "  and " + counted(divergence.fields.size() - max_fields_shown, "more field") + "; see --json\n";
  return text;
}

// As in every comparison, `actual` is the side under test.
nlohmann::ordered_json lockstep_divergence_json(const RtlCheck& check, const RtlDivergence& divergence) {
  constexpr std::array kinds{"transfer", "gauge", "refusal", "contents", "activity"};
  nlohmann::ordered_json json{{"cycle", divergence.cycle},
                              {"kind", kinds.at(static_cast<std::size_t>(divergence.kind))}};
  json["pass"] = check.passes;
  if (!divergence.block.empty()) json["module"] = divergence.block;
  if (divergence.kind == RtlDivergence::Kind::gauge) json["gauge"] = divergence.subject;
  if (divergence.kind == RtlDivergence::Kind::transfer) {
    json["queue"] = divergence.subject;
    json["transfer"] = divergence.transfer == Transfer::push ? "push" : "pop";
    json["lane"] = divergence.lane;
    json["token"] = divergence.ordinal;
  }
  if (check.core) json["block"] = *check.core;
  if (const auto& instruction = check.instructions[0] ? check.instructions[0] : check.instructions[1]) {
    json["sequence"] = instruction->sequence;
    json["position"] = instruction->position;
    json["opcode"] = name_of(instruction->opcode);
    json["trace_line"] = instruction->line;
  }
  if (const auto& instruction = check.instructions[1]) json["rtl_sequence"] = instruction->sequence;
  for (const auto& [field, model, rtl] : divergence.fields)
    json["fields"].push_back({{"field", field}, {"actual", rtl}, {"expected", model}});
  json.update(nlohmann::ordered_json(json["fields"].front()));
  return json;
}

}  // namespace

std::string rtl_check_text(const RtlCheck& check, const std::string& waves_path) {
  if (!check.divergence) {
    return fmt::format("lockstep: no divergence in {} on {} over {}\n", counted(check.transfers, "transfer"),
                       counted(check.queues, "queue"), counted(check.cycles, "cycle")) +
           (check.passes > 1
                ? fmt::format("nor in {} with stalled sinks and other register patterns\n",
                              check.passes == 2 ? "1 pass" : std::to_string(check.passes - 1) + " passes")
                : "") +
           (check.comparison ? comparison_text(*check.comparison) : "match: rtl agrees with model\n");
  }
  std::string text = lockstep_divergence_text(check, *check.divergence);
  if (check.waves_from)
    text += fmt::format("waveform: {}, cycles {} to {}\n", waves_path, *check.waves_from,
                        check.divergence->cycle);
  return text;
}

std::string rtl_check_json(const RtlCheck& check, const std::string& waves_path) {
  using nlohmann::ordered_json;
  ordered_json json =
      check.comparison
          ? ordered_json::parse(comparison_json(*check.comparison))
          : ordered_json{{"format_version", 1}, {"match", check.matches()}, {"first_divergence", nullptr}};
  if (check.divergence) json["first_divergence"] = lockstep_divergence_json(check, *check.divergence);
  json["lockstep"] = {{"queues", check.queues},
                      {"transfers", check.transfers},
                      {"cycles", check.cycles},
                      {"passes", check.passes}};
  json["deadlocked"] = check.run && check.run->deadlocked();
  json["backend"] = check.build.name;
  json["build_key"] = check.build.build_key;
  json["cache"] = check.build.cache;
  if (check.waves_from) json["waveform"] = waves_path;
  return json.dump(2, ' ', false, ordered_json::error_handler_t::replace) + "\n";
}

}  // namespace gfsim::oracle
