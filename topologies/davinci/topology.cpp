#include "topologies/davinci/topology.h"

#include "blocks/schedule/schedule.h"
#include "blocks/sink/sink.h"
#include "topologies/davinci/description.h"
#include "topologies/davinci/prices.h"

namespace gfsim::davinci {
namespace {

// A FIFO that a stage fills and the next one empties within a cycle.
QueueShape same_cycle(std::uint64_t width) { return {.depth = width, .latency = 0, .rate = width}; }

std::string key_name(Key key) { return std::string(spec_of(key).name); }

std::vector<LaneGroup> lane_groups(const Config& config) {
  std::vector<LaneGroup> groups;
  groups.reserve(lane_count_keys.size());
  for (const Key count : lane_count_keys)
    groups.push_back({std::string(pto::engine_names[groups.size()]), config[count]});
  return groups;
}

}  // namespace

void build_core(const System& system, const Config& config) {
  const PtoInst instruction(config);
  const System frontend = system.scope("frontend"), retire = system.scope("retire");
  const auto hold = feedback<Hold>(retire);
  const auto done = feedback(retire, instruction);

  const auto fetched =
      source(frontend, instruction, {.not_before = &PtoInst::issue_time, .hold = hold.named("hold")})
          .via(same_cycle(config[Key::fetch_width]))
          .named("fetched");
  const auto rob = reorder_in_runs(retire, fetched, done,
                                   {.entries = config[Key::rob_entries],
                                    .alloc_width = config[Key::rob_alloc_width],
                                    .fault = &PtoInst::fault,
                                    .with_released = true,
                                    .hold = hold,
                                    .entries_key = key_name(Key::rob_entries)});
  sink(retire, rob.retired.via(same_cycle(1)).named("retired"));

  done.connect(schedule(
      system.scope("execute"), rob.allocated.via(same_cycle(config[Key::rob_issue_width])).named("allocated"),
      rob.released->via(same_cycle(1)).named("released"),
      {.by = &PtoInst::engine,
       .groups = lane_groups(config),
       .reads = &PtoInst::reads,
       .writes = &PtoInst::writes,
       .after = &PtoInst::after,
       .tags = config[Key::tile_tags],
       .rename_width = config[Key::rename_width],
       .dispatch_width = config[Key::dispatch_width],
       .window = config[Key::window_entries],
       .buffers = lane_fifo_entries,
       .reuse = config.semantics() == pto::Semantics::frozen ? "cleared_on_admission" : "generation",
       .tags_key = key_name(Key::tile_tags),
       .dispatch_policy = "rotating"},
      [&](const Streams<PtoInst>& issued) {
        return engine(system.scope("execute"), issued, {.price = price(config, instruction)})
            .via({.depth = issued.size(), .rate = issued.size(), .refill = true})
            .named("completed");
      }));
  describe_core(system, config);
}

FrozenGraph elaborate(const Config& config) {
  const System system("davinci");
  build_core(system, config);
  return system.freeze();
}

std::vector<Lane> lanes_of(const Config& config) {
  std::vector<Lane> lanes;
  for (std::size_t kind = 0; kind < lane_count_keys.size(); ++kind) {
    for (std::uint64_t number = 0; number < config[lane_count_keys[kind]]; ++number) {
      lanes.push_back({static_cast<pto::EngineKind>(kind), static_cast<std::uint16_t>(number)});
    }
  }
  return lanes;
}

Landmarks::Landmarks(const Graph& graph, const Config& config)
    : source(graph.find_block("frontend.source")),
      fetched(graph.find_queue("frontend.fetched")),
      renamed(graph.find_queue("execute.renamed")),
      completed(graph.find_queue("execute.completed")),
      retired(graph.find_queue("retire.retired")) {
  const BlockView issue(graph, graph.blocks[graph.find_block("execute.issue")]);
  dispatched = issue.queues("in");
  issued = issue.queues("out");

  const std::vector<Lane> lanes = lanes_of(config);
  for (const GaugeNode& gauge : graph.gauges) {
    const BlockNode& block = graph.blocks[gauge.block];
    if (gauge.spec->per.empty()) {
      labels.emplace_back(block.spec == &reorder_spec() ? "rob" : "tags");
    } else {
      labels.push_back((block.spec == &issue_spec() ? "window." : "engine.") +
                       lanes[labels.size() - block.first_gauge].name());
    }
  }
  for (const QueueNode& queue : graph.queues) labels.push_back(queue.name.substr(queue.name.find('.') + 1));
}

}  // namespace gfsim::davinci
