#include "backends/run/results_of_run.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"
#include "traces/feed/packer.h"

namespace gfsim {
namespace {

Caveat caveat_on_prices(const Description::Caveat& described, const pto::TraceOverview& trace) {
  Caveat caveat{described.name};
  std::size_t first = 0;
  for (std::size_t opcode = 0; opcode < trace.opcodes.size(); ++opcode) {
    const pto::OpcodeUse& use = trace.opcodes[opcode];
    if (use.count == 0 || std::ranges::count(described.opcodes, pto::opcodes[opcode].name) == 0) continue;
    if (caveat.count == 0 || use.first_line < trace.opcodes[first].first_line) first = opcode;
    caveat.count += use.count;
  }
  if (caveat.count > 0) {
    caveat.text =
        fmt::format("{}: {} {} {}. The first is the {} on line {}. {}", trace.name,
                    counted(caveat.count, "instruction"), caveat.count == 1 ? "has" : "have", described.what,
                    pto::opcodes[first].name, trace.opcodes[first].first_line, described.why);
  }
  return caveat;
}

// The findings have a note for each kind, and this one goes beside the result.
Caveat caveat_on_reads(const pto::TraceOverview& trace, std::vector<std::string>& notes, bool reads_flow) {
  Caveat caveat{"unexplained_reads", reads_flow ? trace.findings.unexplained_reads : 0};
  const pto::Findings only{.unexplained_reads = trace.findings.unexplained_reads,
                           .first_unexplained = trace.findings.first_unexplained};
  for (const std::string& note : only.notes(trace.name)) {
    if (std::erase(notes, note) > 0 && reads_flow) caveat.text = note;
  }
  return caveat;
}

void add_peaks(RunResult& result) {
  std::map<std::string, std::uint64_t> peaks;
  const auto& named = result.graph->description.peak_gauges;
  for (std::size_t gauge = 0; gauge < result.graph->gauges.size(); ++gauge) {
    if (const auto name = named.find(result.graph->gauges[gauge].name); name != named.end())
      peaks[name->second] = std::max(peaks[name->second], result.occupancy[gauge].peak);
  }
  result.figures.insert(result.figures.end(), peaks.begin(), peaks.end());
}

}  // namespace

RunResult start_result(const Backend& backend, bool of_trace, const RunOptions& options) {
  RunResult result{backend.graph, backend.info, std::make_shared<const Outline>(*backend.graph)};
  result.of_trace = of_trace;
  if (result.outline->sources.empty()) throw Error("the graph " + result.graph->name + " has no source");
  for (const auto* totals : {&result.graph->description.totals, &options.totals}) {
    for (const Description::Total& total : *totals) result.totals.push_back({total});
  }
  return result;
}

void add_overview(RunResult& result, const pto::TraceOverview& trace) {
  for (std::size_t opcode = 0; opcode < trace.opcodes.size(); ++opcode) {
    const pto::OpcodeInfo& info = pto::opcodes[opcode];
    result.opcode_counts[opcode] = trace.opcodes[opcode].count;
    if (info.engine == pto::EngineKind::cube) result.macs += trace.opcodes[opcode].work;
    if (info.price_class == pto::PriceClass::load || info.price_class == pto::PriceClass::store)
      result.global_bytes += trace.opcodes[opcode].work;
  }
  result.notes = trace.notes;
  for (const Description::Caveat& caveat : result.graph->description.caveats)
    result.caveats.push_back(caveat_on_prices(caveat, trace));
  result.caveats.push_back(caveat_on_reads(trace, result.notes, pto::FlowRequest(*result.graph).reads_flow));
}

void sum_up_cores(RunResult& result) {
  std::ranges::sort(result.cores, {}, &CoreResult::block);
  double all_cycles = 0;
  for (const CoreResult& core : result.cores) {
    result.records += core.records;
    result.cycles = std::max(result.cycles, core.cycles);
    all_cycles += static_cast<double>(core.cycles);
    if (core.deadlock && (!result.deadlock || core.deadlock->time < result.deadlock->time))
      result.deadlock = core.deadlock;
  }
  if (result.deadlock) result.status = Status::deadlocked;
  if (!result.occupancy.empty()) return add_peaks(result);
  for (const GaugeNode& gauge : result.graph->gauges)
    result.occupancy.push_back({result.outline->labels[result.occupancy.size()], gauge.capacity});
  for (const CoreResult& core : result.cores) {
    result.occupancy.resize(core.occupancy.size());
    for (std::size_t i = 0; i < core.occupancy.size(); ++i) {
      const Occupancy& more = core.occupancy[i];
      Occupancy& all = result.occupancy[i];
      all = {more.name,
             more.capacity,
             all.mean + more.mean * static_cast<double>(core.cycles),
             all.tokens + more.tokens,
             std::max(all.peak, more.peak),
             all.cycles_full + more.cycles_full};
    }
  }
  for (Occupancy& all : result.occupancy) all.mean = all_cycles == 0 ? 0 : all.mean / all_cycles;
  add_peaks(result);
}

}  // namespace gfsim
