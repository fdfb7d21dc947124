#include "oracle/compare_report.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace gfsim::oracle {
namespace {

using Json = nlohmann::ordered_json;

std::string value_text(const ComparedValue& value) {
  const auto* number = std::get_if<std::uint64_t>(&value);
  return number != nullptr ? std::to_string(*number) : std::get<std::string>(value);
}

std::string divergence_text(const Comparison& comparison) {
  const Divergence& first = *comparison.first;
  std::string text = fmt::format(
      "\nfirst divergence: cycle {}, stage {}, block {}, sequence {} ({})\n", first.cycle, first.stage,
      first.block, first.sequence,
      first.record ? fmt::format("{}, trace line {}", name_of(first.record->opcode), first.record->line)
      : comparison.of_trace ? "not in the trace"
                            : "a token");
  text += fmt::format("  {}: {} {}, {} {}\n", first.field == "cycle" ? first.stage : first.field,
                      comparison.sides[0].name, value_text(first.values[0]), comparison.sides[1].name,
                      value_text(first.values[1]));
  if (first.record) text += first.producers.empty() ? "  producers: none\n" : "  producers:\n";
  for (const ProducerTimes& producer : first.producers) {
    text += fmt::format("    sequence {} ({}), complete:", producer.sequence, name_of(producer.opcode));
    for (std::size_t side = 0; side < (comparison.values_only ? 1 : 2); ++side)
      text += fmt::format("{} {} {}", side == 0 ? "" : ",", comparison.sides[side].name,
                          producer.complete[side] ? std::to_string(*producer.complete[side]) : "absent");
    text += '\n';
  }
  return text;
}

std::string early_starts_text(const StreamTotals& side) {
  return fmt::format("{}: {} {} started before {} data existed{}\n", side.name, side.early_starts,
                     side.early_starts == 1 ? "instruction" : "instructions",
                     side.early_starts == 1 ? "its" : "their",
                     side.early_starts > 0
                         ? fmt::format(", which makes {} of {} values wrong", side.wrong_values, side.records)
                         : "");
}

Json divergence_json(const Divergence& first) {
  const auto value = [](const ComparedValue& compared) {
    return std::visit([](const auto& held) { return Json(held); }, compared);
  };
  const auto cycle = [](const std::optional<Time>& time) { return time ? Json(*time) : Json(); };
  Json json{
      {"cycle", first.cycle}, {"stage", first.stage}, {"block", first.block}, {"sequence", first.sequence}};
  if (first.record) {
    json["position"] = first.record->position;
    json["opcode"] = name_of(first.record->opcode);
    json["trace_line"] = first.record->line;
  }
  json["field"] = first.field;
  json["actual"] = value(first.values[0]);
  json["expected"] = value(first.values[1]);
  json["producers"] = Json::array();
  for (const ProducerTimes& producer : first.producers)
    json["producers"].push_back({{"sequence", producer.sequence},
                                 {"position", producer.position},
                                 {"opcode", name_of(producer.opcode)},
                                 {"actual_complete", cycle(producer.complete[0])},
                                 {"expected_complete", cycle(producer.complete[1])}});
  return json;
}

Json side_json(const StreamTotals& side) {
  return {{"source", side.name},
          {"record_count", side.records},
          {"simulated_cycles", side.cycles},
          {"early_starts", side.early_starts},
          {"wrong_values", side.wrong_values}};
}

}  // namespace

std::string comparison_text(const Comparison& comparison) {
  const auto& [ours, theirs] = comparison.sides;
  const bool matches = comparison.matches();
  std::string text = fmt::format("{}: {} {} {}\n", matches ? "match" : "MISMATCH", ours.name,
                                 matches ? "agrees with" : "differs from", theirs.name);
  const auto total = [&](std::string_view name, std::uint64_t our, std::uint64_t their) {
    const bool same = comparison.values_only || our == their;
    text += fmt::format("{}: {}{}\n", name, our,
                        same ? "" : fmt::format(" ({}: {})", comparison.sides[1].name, their));
  };
  total(comparison.of_trace ? "records" : "tokens", ours.records, theirs.records);
  total("simulated_cycles", ours.cycles, theirs.cycles);
  for (const Check& check : comparison.checks)
    text += fmt::format("  {:<22}{}\n", check.name,
                        check.differences == 0
                            ? fmt::format("all {} equal", check.compared)
                            : fmt::format("{} of {} differ", check.differences, check.compared));
  if (comparison.values_only || ours.early_starts != theirs.early_starts) text += early_starts_text(ours);
  if (!comparison.values_only && comparison.has_values) text += early_starts_text(theirs);
  return comparison.first ? text + divergence_text(comparison) : text;
}

std::string comparison_json(const Comparison& comparison) {
  Json json{
      {"format_version", 1}, {"match", comparison.matches()}, {"actual", side_json(comparison.sides[0])}};
  json["expected"] =
      comparison.values_only ? Json{{"source", comparison.sides[1].name}} : side_json(comparison.sides[1]);
  for (const Check& check : comparison.checks)
    json["checks"].push_back(
        {{"name", check.name}, {"compared", check.compared}, {"differences", check.differences}});
  json["first_divergence"] = comparison.first ? divergence_json(*comparison.first) : Json();
  return json.dump(2) + "\n";
}

}  // namespace gfsim::oracle
