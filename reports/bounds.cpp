#include "reports/bounds.h"

#include <algorithm>

namespace gfsim {
namespace {

Time shared_among(Time work, std::uint64_t workers) { return (work + workers - 1) / workers; }

Time longest_chain(const RecordedCore& core) {
  std::vector<Time> ends(core.executed.size());
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const pto::Annotations* notes = core.records[i].annotations;
    Time start = notes != nullptr ? notes->issue_time : 0;
    for (const std::uint32_t producer : core.producers.of(i))
      if (core.executed[producer][davinci::Stage::complete] <= core.executed[i][davinci::Stage::start])
        start = std::max(start, ends[producer]);
    ends[i] = start + core.prices[i];
  }
  return ends.empty() ? 0 : std::ranges::max(ends);
}

}  // namespace

Bounds lower_bounds(const RecordedRun& run) {
  const davinci::Config& config = run.result.config;
  Bounds bounds;
  for (const RecordedCore& core : run.cores) {
    std::array<Time, pto::engine_names.size()> work{};
    for (std::size_t i = 0; i < core.executed.size(); ++i)
      work[static_cast<std::size_t>(pto::engine_of(core.executed[i].opcode))] += core.prices[i];
    for (std::size_t kind = 0; kind < work.size(); ++kind) {
      const Time busy = shared_among(work[kind], config[davinci::lane_count_keys[kind]]);
      if (busy > bounds.engine) bounds.busiest_engine = static_cast<pto::EngineKind>(kind);
      bounds.engine = std::max(bounds.engine, busy);
    }
    bounds.data_flow = std::max(bounds.data_flow, longest_chain(core));
    for (const davinci::Key width : davinci::width_keys)
      bounds.front_end = std::max(bounds.front_end, shared_among(core.executed.size(), config[width]));
  }
  return bounds;
}

}  // namespace gfsim
