#include <fmt/format.h>

#include <algorithm>

#include "reports/summary.h"
#include "topologies/davinci/legacy.h"

namespace gfsim {

std::string summary_text(const davinci::RunResult& result) {
  using davinci::Key;
  const davinci::Config& config = result.config;
  std::string text = fmt::format("records: {}\nsimulated_cycles: {}\n", result.records, result.cycles);
  if (result.cores.size() > 1) {
    const auto slowest = std::ranges::max_element(result.cores, {}, &davinci::CoreResult::cycles);
    text += fmt::format("cores: {} (block {} is the slowest; the figures below are over all)\n",
                        result.cores.size(), slowest->block);
  }
  text += fmt::format("\n{:<10}{:>12}  {}\n", "engine", "utilization", "mean window occupancy");
  for (const davinci::Lane& lane : davinci::lanes_of(config)) {
    text += fmt::format("{:<10}{:>11.1f}%  {:.1f} of {}\n", lane.name(),
                        100 * result.mean_of("engine." + lane.name()),
                        result.mean_of("window." + lane.name()), config[Key::window_entries]);
  }
  text +=
      fmt::format("\nmean ROB occupancy: {:.1f} of {}\n", result.mean_of("rob"), config[Key::rob_entries]);
  text += fmt::format("flat-priced instructions: {}\nunexplained reads: {}\n", result.flat_priced(),
                      result.unexplained_reads);
  std::size_t exceptions = 0;
  for (const davinci::CoreResult& core : result.cores) exceptions += core.exceptions.size();
  for (const davinci::CoreResult& core : result.cores) {
    if (core.exceptions.empty()) continue;
    const davinci::Exception& first = core.exceptions.front();
    return text + fmt::format("exceptions: {} (the first: block {}, sequence {}, {}, retired in cycle {})\n",
                              exceptions, core.block, first.sequence, pto::name_of(first.opcode),
                              first.cycle);
  }
  return text;
}

std::string deadlock_text(const davinci::RunResult& result) {
  const davinci::CoreResult* core = result.deadlocked();
  if (core == nullptr) return "";
  return fmt::format("block {}, with {} of {} instructions retired: {}", core->block, core->retired,
                     core->records, core->deadlock->text());
}

}  // namespace gfsim
