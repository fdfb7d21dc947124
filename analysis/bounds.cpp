#include "analysis/bounds.h"

#include <algorithm>

#include "traces/feed/packer.h"

namespace gfsim::analysis {
namespace {

Time shared_among(Time work, std::uint64_t workers) { return (work + workers - 1) / workers; }

// Blocks with machines of their own share no lanes, and all others do.
void bound_by_lanes(const RecordedRun& run, std::span<const RecordedCore> cores, Bounds& bounds) {
  const std::vector<Outline::Lane>& lanes = run.outline().lanes;
  std::vector<Time> work(lanes.size());
  for (const RecordedCore& core : cores) {
    for (const Service& service : core.services) work[service.lane] += service.end - service.start;
  }
  std::map<std::pair<std::string_view, std::string_view>, std::pair<Time, std::uint64_t>> groups;
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    auto& [sum, count] = groups[{lanes[lane].kind, lanes[lane].core}];
    sum += work[lane];
    ++count;
  }
  for (const Outline::Lane& lane : lanes) {
    const auto [sum, count] = groups[{lane.kind, lane.core}];
    if (shared_among(sum, count) <= bounds.engine && !bounds.busiest_kind.empty()) continue;
    bounds.engine = shared_among(sum, count);
    bounds.busiest_kind = lane.kind;
  }
}

Time longest_chain(const RecordedCore& core, std::size_t executing) {
  std::vector<Time> ends(core.executed.size());
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const pto::Annotations* notes = core.records[i].annotations;
    Time start = notes != nullptr ? notes->issue_time : 0;
    for (const std::uint32_t producer : core.producers.of(i)) {
      if (core.executed[producer].stamps[executing] + core.prices[producer] <=
          core.executed[i].stamps[executing])
        start = std::max(start, ends[producer]);
    }
    ends[i] = start + core.prices[i];
  }
  return ends.empty() ? 0 : std::ranges::max(ends);
}

// The most tokens that can pass all the stages in a cycle, as far as a single queue holds them to it.
std::uint64_t narrowest_rate(const RecordedRun& run, std::size_t source) {
  const Graph& graph = *run.result.graph;
  std::size_t queue = BlockView(graph, graph.blocks[run.outline().sources[source]]).queues("out").front();
  std::uint64_t rate = graph.queues[queue].shape.rate;
  // Follows the tokens for as long as each block has one way for them to go on.
  for (std::size_t hops = 0; hops < graph.blocks.size(); ++hops) {
    const BlockView block(graph, graph.blocks[graph.queues[queue].consumer]);
    const Layout& carried = graph.layout_of(queue);
    std::vector<std::size_t> onward;
    for (const PortSpec& port : block.node.spec->ports) {
      if (port.direction != Direction::out) continue;
      for (const std::size_t out : block.queues(port.name)) {
        const auto kept = [&](const NamedField& field) {
          const NamedField* same = graph.layout_of(out).find(field.name);
          return same != nullptr && same->width == field.width && same->count == field.count;
        };
        if (std::ranges::all_of(carried.fields(), kept)) onward.push_back(out);
      }
    }
    for (const char* width : {"width", "alloc_width"}) {
      if (const auto given = block.node.binding.find(width);
          given != block.node.binding.end() && given->second > 0 && (onward.size() > 1 || *width == 'a'))
        rate = std::min(rate, given->second);
    }
    if (onward.size() != 1) break;
    queue = onward.front();
    rate = std::min(rate, graph.queues[queue].shape.rate);
  }
  return rate;
}

}  // namespace

Bounds lower_bounds(const RecordedRun& run) {
  Bounds bounds;
  const Graph& graph = *run.result.graph;
  const bool is_chip = !graph.description.cores.empty();
  const bool has_flow = run.result.of_trace && run.outline().executing && pto::FlowRequest(graph).reads_flow;
  if (is_chip || !run.result.of_trace) bound_by_lanes(run, run.cores, bounds);
  for (const RecordedCore& core : run.cores) {
    if (run.result.of_trace && !is_chip) bound_by_lanes(run, {&core, 1}, bounds);
    if (has_flow)
      bounds.data_flow = std::max(bounds.data_flow, longest_chain(core, *run.outline().executing));
    const std::size_t sources =
        run.result.of_trace && is_chip ? graph.description.cores[0].sources.size() : 1;
    const std::uint64_t rate = narrowest_rate(run, run.result.of_trace ? 0 : core.block) * sources;
    bounds.front_end = std::max(bounds.front_end, shared_among(core.executed.size(), rate));
  }
  return bounds;
}

}  // namespace gfsim::analysis
