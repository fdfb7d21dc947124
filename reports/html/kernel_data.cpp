#include <fmt/format.h>

#include "reports/html/page.h"
#include "reports/html/run_data.h"
#include "support/text.h"
#include "traces/memory_use.h"

namespace gfsim {
namespace {

using nlohmann::ordered_json;

// For each line that made records: its number, how many, and their cycles on the critical path.
ordered_json program_data(const analysis::RecordedRun& run, Omissions& omissions) {
  constexpr std::size_t most_bytes = 500'000;
  std::string_view text = run.workload.trace->program_text;
  if (text.empty()) return nullptr;
  if (text.size() > most_bytes) text = text.substr(0, text.rfind('\n', most_bytes) + 1);
  const auto line_count = static_cast<std::size_t>(std::ranges::count(text, '\n'));
  const bool is_cut = text.size() < run.workload.trace->program_text.size();
  if (is_cut)
    omissions.push_back(fmt::format("shows only the first {} of the program", counted(line_count, "line")));

  struct Line {
    std::uint64_t records = 0;
    Time cycles = 0;
  };
  // Lines that are not shown all count in the last element.
  std::vector<Line> lines(line_count + (is_cut ? 2 : 3));
  const auto line_of = [&](const pto::Record& record) -> Line& {
    return lines[std::min<std::size_t>(record.program_line, lines.size() - 1)];
  };
  for (const analysis::RecordedCore& core : run.cores) {
    for (const pto::Record& record : core.records) ++line_of(record).records;
  }
  for (const analysis::PathStep& step : run.path.steps)
    line_of(run.cores[step.core].records[step.position]).cycles += step.end - step.begin;
  ordered_json used = ordered_json::array();
  for (std::size_t number = 1; number + 1 < lines.size(); ++number) {
    if (lines[number].records > 0) used.push_back({number, lines[number].records, lines[number].cycles});
  }
  return {{"name", file_name(run.workload.name)}, {"text", text}, {"lines", std::move(used)}};
}

ordered_json memory_data(const analysis::RecordedRun& run, pto::Target target) {
  pto::MemoryUse use;
  for (const analysis::RecordedCore& core : run.cores) {
    for (const pto::Record& record : core.records) use.add(*record.operation);
  }
  return list_of(use.peaks(target), [](const pto::MemoryPeak& memory) {
    return ordered_json{{"name", memory.name}, {"peak", memory.peak_bytes}, {"size", memory.size_bytes}};
  });
}

}  // namespace

ordered_json kernel_data(const analysis::RecordedRun& run, Omissions& omissions) {
  const RunResult& result = run.result;
  const Description& description = result.graph->description;
  const std::size_t machines = runs_on_copies(result) ? result.cores.size() : 1;
  const pto::Target target = run.workload.trace->target.value_or(pto::Target::a3);
  return {{"program", program_data(run, omissions)},
          {"target", pto::name_of(target)},
          {"memories", memory_data(run, target)},
          {"macs", result.macs},
          {"bytes", result.global_bytes},
          {"peakMacs", description.peak_macs_per_cycle * machines},
          {"peakBytes", description.peak_bytes_per_cycle * machines}};
}

}  // namespace gfsim
