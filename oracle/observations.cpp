#include "oracle/observations.h"

#include <algorithm>

#include "traces/feed/packer.h"

namespace gfsim::oracle {

Subject::Subject(const RunResult& result, const pto::Trace* trace)
    : outline(result.outline), trace(trace), cycles(result.cycles) {
  // A graph that looks back only a little must still be caught if it passes an older producer.
  constexpr std::uint32_t least_horizon = 256;
  const pto::FlowRequest request(*result.graph);
  semantics = request.semantics;
  horizon = std::max(request.horizon, least_horizon);
}

Time Observations::span(const Subject& subject) const {
  Time span = 0;
  for (const Observation& row : rows)
    if (const Time last = row.stamps[subject.last_stage()]; last != never) span = std::max(span, last + 1);
  return span;
}

Observations observe(const Subject& subject, const Timeline& timeline, std::string name) {
  const Outline& outline = *subject.outline;
  std::vector<std::uint16_t> kind_of_lane;
  kind_of_lane.reserve(outline.lanes.size());
  for (const Outline::Lane& lane : outline.lanes)
    kind_of_lane.push_back(
        static_cast<std::uint16_t>(std::ranges::find(outline.kinds, lane.kind) - outline.kinds.begin()));

  Observations seen{
      .name = std::move(name), .in_program_order = true, .has_opcodes = subject.trace != nullptr};
  std::size_t count = 0;
  for (const auto& [block, tokens] : timeline.cores) count += tokens.size();
  seen.rows.reserve(count);
  for (const auto& [block, tokens] : timeline.cores) {
    for (const Executed& token : tokens) {
      Observation& row = seen.rows.emplace_back(
          Observation{.sequence = token.sequence, .block = block, .opcode = token.opcode});
      std::copy_n(token.stamps.begin(), subject.stages(), row.stamps.begin());
      if (token.lane == no_lane) continue;
      row.kind = kind_of_lane[token.lane];
      row.lane = outline.lanes[token.lane].number;
    }
  }
  return seen;
}

}  // namespace gfsim::oracle
