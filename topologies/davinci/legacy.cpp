#include "topologies/davinci/legacy.h"

#include <algorithm>

#include "blocks/schedule/out_of_order.h"
#include "topologies/davinci/model.h"

namespace gfsim::davinci {

gfsim::Config generic(const Config& config) {
  gfsim::Config result(model());
  for (const KeySpec& spec : key_specs())
    if (config.given(spec.key)) result.set(spec.name, config[spec.key]);
  return result;
}

FrozenGraph elaborate(const Config& config) { return generic(config).elaborate(); }
void build_typed_core(const System& system, const Config& config) { build_core(system, generic(config)); }
Word price(const Config& config, const Instruction& instruction) {
  return price(generic(config), instruction);
}
bool has_flat_price(const Config& config, pto::Opcode opcode) {
  return std::ranges::count(flat_priced_opcodes(generic(config)), opcode) > 0;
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
      labels.emplace_back(block.spec == &reorder_spec() ? "rob"
                          : gauge.spec->name == "tags"  ? "tags"
                                                        : "tile_bytes");
    } else {
      labels.push_back((block.spec == &issue_spec() ? "window." : "engine.") +
                       lanes[labels.size() - block.first_gauge].name());
    }
  }
  for (const QueueNode& queue : graph.queues) labels.push_back(queue.name.substr(queue.name.find('.') + 1));
}

}  // namespace gfsim::davinci
