#include <fmt/format.h>

#include <cmath>

#include "reports/explain_report.h"
#include "support/text.h"

namespace gfsim {
namespace {

std::string share_row(Time cycles, Time total, std::string_view label) {
  return fmt::format("{:>14} {:>6.1f}%  {}\n", with_commas(cycles),
                     total == 0 ? 0 : 100 * static_cast<double>(cycles) / static_cast<double>(total), label);
}

std::string path_section(const Explanation& run, std::size_t cores) {
  std::string text =
      cores > 1 ? fmt::format("\ncritical path (block {}, the slowest of {}):\n", run.path.block, cores)
                : "\ncritical path:\n";
  Time sum = 0;
  for (const auto& [cause, cycles] : run.path.causes) {
    text += share_row(cycles, run.cycles, cause.name());
    sum += cycles;
  }
  text += share_row(sum, run.cycles, "total") + "\nheaviest instructions on it:\n";
  for (const auto& [name, cycles] : run.heaviest)
    text += share_row(cycles, run.cycles,
                      fmt::format("{} ({})", name_of(name.opcode), place_text(name, cores > 1)));
  if (!run.heaviest_lines.empty()) text += "\nheaviest source lines:\n";
  for (const HeavyLine& line : run.heaviest_lines)
    text +=
        share_row(line.cycles, run.cycles,
                  fmt::format("{} ({})", printable(line.source), counted(line.instructions, "instruction")));
  return text;
}

std::string bounds_section(const Explanation& run) {
  const Bounds& bounds = run.bounds;
  return "\nlower bounds:\n" +
         share_row(bounds.engine, run.cycles,
                   fmt::format("the busiest engine ({})", name_of(bounds.busiest_engine))) +
         share_row(bounds.data_flow, run.cycles, "the data flow alone") +
         share_row(bounds.front_end, run.cycles, "the front end alone");
}

std::string what_if_section(const Explanation& run) {
  std::string text = run.what_ifs.empty() ? "" : "\nwhat if (each one simulated):\n";
  for (const WhatIf& what_if : run.what_ifs) {
    text += fmt::format("{:>14} {:>7}  {:<33}", with_commas(what_if.cycles),
                        percent_change(run.cycles, what_if.cycles), what_if.description);
    for (const std::string& assignment : what_if.set) text += " --set " + assignment;
    text += '\n';
  }
  if (run.what_ifs_left_out > 0)
    text += fmt::format(
        "{} more leave the {} engine as busy, so none can gain over 1%; --what-ifs all simulates them too\n",
        run.what_ifs_left_out, name_of(run.bounds.busiest_engine));
  return text;
}

}  // namespace

std::string place_text(const InstructionName& name, bool several_blocks) {
  return fmt::format(
      "{}sequence {}, {}", several_blocks ? fmt::format("block {}, ", name.block) : "", name.sequence,
      name.source.empty() ? fmt::format("trace line {}", name.trace_line) : printable(name.source));
}

std::string percent_change(Time before, Time after) {
  if (before == after || before == 0) return before == after ? "0%" : "n/a";
  const double percent =
      100 * (static_cast<double>(after) - static_cast<double>(before)) / static_cast<double>(before);
  return fmt::format("{:+.{}f}%", percent, std::abs(percent) < 0.1 ? 3 : 1);
}

std::string explanation_text(const Explanation& explanation, const davinci::RunResult& result,
                             std::string_view heading) {
  return fmt::format("{}\n\n{}records: {}\nsimulated_cycles: {}\n", explanation.verdict, heading,
                     result.records, result.cycles) +
         path_section(explanation, result.cores.size()) + bounds_section(explanation) +
         what_if_section(explanation);
}

}  // namespace gfsim
