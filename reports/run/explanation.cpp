#include "reports/run/explanation.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "reports/run/summary.h"
#include "support/text.h"

namespace gfsim {
namespace explanation_lines {

using namespace analysis;

std::string share_row(Time cycles, Time total, const std::string& label) {
  return fmt::format("{:>14} {:>6.1f}%  {}\n", with_commas(cycles),
                     total == 0 ? 0 : 100 * static_cast<double>(cycles) / static_cast<double>(total),
                     printable(label));
}

std::string path_section(const analysis::RecordedRun& run) {
  const bool several = run.result.cores.size() > 1;
  const bool is_chip = !run.result.graph->description.cores.empty();
  std::string text =
      !several ? "\ncritical path:\n"
               : fmt::format("\ncritical path ({}{}, the {} of {}):\n", is_chip ? "it ends in " : "",
                             run.cores[run.path.core].name, is_chip ? "last" : "slowest", run.cores.size());
  Time sum = 0;
  for (const auto& [cause, cycles] : run.path.causes) {
    text += share_row(cycles, run.result.cycles, cause.name);
    sum += cycles;
  }
  return text + share_row(sum, run.result.cycles, "total");
}

std::string heaviest_section(const analysis::Explanation& explanation, const analysis::RecordedRun& run) {
  const bool several = run.result.cores.size() > 1;
  std::string text;
  if (!explanation.heaviest_lines.empty()) text += "\nheaviest source lines:\n";
  for (const HeavyGroup& line : explanation.heaviest_lines) {
    text += share_row(line.cycles, explanation.cycles,
                      fmt::format("{} ({} {}; mostly {})", line.name, with_commas(line.tokens),
                                  line.heaviest.what, line.cause));
  }
  text += run.result.of_trace ? "\nheaviest instructions on it:\n" : "\nheaviest tokens on it:\n";
  for (const HeavyGroup& group : explanation.heaviest_shapes) {
    text += share_row(group.cycles, explanation.cycles,
                      fmt::format("{} {} ({}{})", with_commas(group.tokens), group.name,
                                  group.tokens == 1 ? "" : "such as ", place_text(group.heaviest, several)));
  }
  for (const auto& [name, cycles] :
       run.result.of_trace ? std::span<const HeavyToken>() : explanation.heaviest)
    text += share_row(cycles, explanation.cycles, fmt::format("token {} of {}", name.sequence, name.what));
  return text;
}

std::string bounds_section(const analysis::Explanation& run, bool of_trace) {
  const analysis::Bounds& bounds = run.bounds;
  std::string text = "\nlower bounds:\n";
  if (!bounds.busiest_kind.empty())
    text += share_row(bounds.engine, run.cycles, "the busiest engine (" + bounds.busiest_kind + ")");
  if (bounds.data_flow > 0) text += share_row(bounds.data_flow, run.cycles, "the data flow alone");
  return text + share_row(bounds.front_end, run.cycles,
                          of_trace ? "the front end alone" : "the rate from the sources alone");
}

std::string what_if_rows(std::string_view title, const std::vector<analysis::WhatIf>& what_ifs, Time cycles) {
  std::string text = what_ifs.empty() ? "" : fmt::format("\n{} (each one simulated):\n", title);
  for (const analysis::WhatIf& what_if : what_ifs) {
    text +=
        fmt::format("{:>14} {:>7}  {:<{}}", with_commas(what_if.cycles), change_text(cycles, what_if.cycles),
                    printable(what_if.description), what_if.set.empty() ? 1 : 33);
    for (const std::string& assignment : what_if.set) text += " --set " + assignment;
    text += '\n';
  }
  return text;
}

}  // namespace explanation_lines

std::string place_text(const analysis::TokenName& name, bool several_blocks) {
  if (name.trace_line == 0 && name.source.empty()) return fmt::format("token {}", name.sequence);
  return fmt::format(
      "{}sequence {}, {}", several_blocks ? fmt::format("block {}, ", name.block) : "", name.sequence,
      name.source.empty() ? fmt::format("trace line {}", name.trace_line) : printable(name.source));
}

std::string explanation_text(const analysis::Explanation& explanation, const analysis::RecordedRun& run,
                             std::string_view heading) {
  using namespace explanation_lines;
  std::string text = fmt::format("{}\n\n{}", printable(explanation.verdict), heading) +
                     headline_text(run.result) + path_section(run) + heaviest_section(explanation, run) +
                     bounds_section(explanation, run.result.of_trace) +
                     what_if_rows("what if", explanation.what_ifs, explanation.cycles);
  if (explanation.what_ifs_left_out > 0) {
    text += fmt::format(
        "{} more leave the {} engine as busy, so none can gain over 1%; --what-ifs all simulates them too\n",
        explanation.what_ifs_left_out, explanation.bounds.busiest_kind);
  }
  return text + what_if_rows("what if, in the kernel", explanation.kernel_what_ifs, explanation.cycles);
}

nlohmann::ordered_json token_object(const analysis::TokenName& name) {
  nlohmann::ordered_json object{
      {"block", name.block}, {"position", name.position}, {"sequence", name.sequence}};
  object[name.trace_line == 0 ? "offered_by" : "opcode"] = name.what;
  if (!name.source.empty()) object["source"] = name.source;
  return object;
}

nlohmann::ordered_json explanation_object(const analysis::Explanation& explanation,
                                          const analysis::RecordedRun& run) {
  nlohmann::ordered_json summary = summary_object(run.result);
  summary["verdict"] = explanation.verdict;
  summary["critical_block"] = run.cores.empty() ? 0 : run.cores[run.path.core].block;
  for (const char* list : {"critical_path", "heaviest_instructions", "heaviest_shapes", "heaviest_lines",
                           "what_if", "kernel_what_if"})
    summary[list] = nlohmann::ordered_json::array();
  for (const auto& [cause, cycles] : run.path.causes)
    summary["critical_path"].push_back({{"cause", cause.name}, {"cycles", cycles}});
  for (const auto& [name, cycles] : explanation.heaviest)
    summary["heaviest_instructions"].emplace_back(token_object(name))["cycles"] = cycles;
  const auto add_groups = [&](const char* list, const char* member,
                              const std::vector<analysis::HeavyGroup>& groups) {
    for (const analysis::HeavyGroup& group : groups)
      summary[list].push_back({{member, group.name},
                               {"instructions", group.tokens},
                               {"cycles", group.cycles},
                               {"cause", group.cause}});
  };
  add_groups("heaviest_shapes", "shape", explanation.heaviest_shapes);
  add_groups("heaviest_lines", "source", explanation.heaviest_lines);
  for (const analysis::WhatIf& what_if : explanation.what_ifs)
    summary["what_if"].push_back(
        {{"description", what_if.description}, {"set", what_if.set}, {"simulated_cycles", what_if.cycles}});
  for (const analysis::WhatIf& what_if : explanation.kernel_what_ifs)
    summary["kernel_what_if"].push_back(
        {{"description", what_if.description}, {"simulated_cycles", what_if.cycles}});
  summary["what_ifs_left_out"] = explanation.what_ifs_left_out;
  const analysis::Bounds& bounds = explanation.bounds;
  summary["busiest_engine"] = bounds.busiest_kind;
  summary["lower_bounds"] = {
      {"engine", bounds.engine}, {"data_flow", bounds.data_flow}, {"front_end", bounds.front_end}};
  return summary;
}

}  // namespace gfsim
