#include <fmt/format.h>

#include "reports/html/page.h"
#include "reports/html/run_data.h"
#include "support/text.h"
#include "traces/feed/chip/vocabulary.h"
#include "traces/memory_use.h"
#include "traces/names.h"

namespace gfsim {
namespace {

using nlohmann::ordered_json;

// For each line that made records: its number, how many, their cycles on the critical path, and the main
// cause of those.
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
    std::map<std::uint32_t, Time> cycles;  // by cause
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
    line_of(run.cores[step.core].records[step.position]).cycles[step.cause] += step.end - step.begin;
  ordered_json used = ordered_json::array();
  for (std::size_t number = 1; number + 1 < lines.size(); ++number) {
    const auto& [records, by_cause] = lines[number];
    if (records == 0) continue;
    Time cycles = 0;
    for (const auto& [cause, own] : by_cause) cycles += own;
    const auto main = std::ranges::max_element(by_cause, {}, [](const auto& entry) { return entry.second; });
    used.push_back({number, records, cycles, main == by_cause.end() ? 0 : main->first});
  }
  return {{"name", file_name(run.workload.name)}, {"text", text}, {"lines", std::move(used)}};
}

ordered_json memory_data(const analysis::RecordedRun& run, pto::Target target) {
  pto::MemoryUse use;
  for (const analysis::RecordedCore& core : run.cores) {
    for (const pto::Record& record : core.records) use.add(*record.operation);
  }
  std::vector<pto::MemoryPeak> peaks = use.peaks(target);
  // A chip knows its own sizes.
  if (const Graph& graph = *run.result.graph; graph.description.has_units()) {
    const pto::chip::Vocabulary chip(graph,
                                     BlockView(graph, graph.blocks[run.outline().sources[0]]).layout("out"));
    for (const pto::OnChipMemory& memory : pto::on_chip_memories) {
      const auto used = std::ranges::find(peaks, spelling(memory.type), &pto::MemoryPeak::name);
      const std::uint64_t size = chip.memory_bytes[static_cast<std::size_t>(memory.type)];
      if (used != peaks.end() && size > 0) used->size_bytes = size;
    }
  }
  return list_of(peaks, [](const pto::MemoryPeak& memory) {
    return ordered_json{{"name", memory.name}, {"peak", memory.peak_bytes}, {"size", memory.size_bytes}};
  });
}

}  // namespace

ordered_json kernel_data(const analysis::RecordedRun& run, Omissions& omissions) {
  const RunResult& result = run.result;
  const Description& description = result.graph->description;
  const std::size_t machines = runs_on_copies(result) ? result.cores.size() : 1;
  const pto::Target target = run.workload.trace->target.value_or(pto::Target::a3);
  return {
      {"program", program_data(run, omissions)},
      {"sizesOf", description.has_units() ? "this chip" : fmt::format("the target {}", pto::name_of(target))},
      {"memories", memory_data(run, target)},
      {"macs", result.macs},
      {"bytes", result.global_bytes},
      {"peakMacs", description.peak_macs_per_cycle * machines},
      {"peakBytes", description.peak_bytes_per_cycle * machines}};
}

}  // namespace gfsim
