#include "blocks/observe/observe.h"

#include "blocks/observe/provider.h"

namespace gfsim {
namespace {

void check_observe(const BlockView& block) {
  block.require(block.graph.queues[block.queues("in").front()].period == block.node.period,
                "give it the clock of the queue that it watches");
}

}  // namespace

const BlockSpec& observe_spec() {
  static const BlockSpec spec{
      .kind = "observe",
      .provider = "Observe",
      .summary = "A tap, not a consumer: a queue's transfers are recorded under this block's name.",
      .timing = "Never changes when anything moves.",
      .ports = {{.name = "in", .direction = Direction::watch, .help = "The queue that is watched"}},
      .check = check_observe,
      .make_prebuilt = make_prebuilt<providers::Observe>,
      .build = [](BlockBuilder& block) { block.set_period(block.first().period()); }};
  return spec;
}

ByName<Watched> observed_queues(const Graph& graph) {
  ByName<Watched> found;
  for (std::size_t i = 0; i < graph.blocks.size(); ++i) {
    const BlockView block(graph, graph.blocks[i]);
    if (block.node.spec == &observe_spec()) found[block.node.path] = {i, block.queues("in").front()};
  }
  return found;
}

Recording::Recording(Machine& machine) : graph_(machine.graph()) {
  for (const auto& [path, watched] : observed_queues(graph_)) {
    const std::size_t queue = watched.queue;
    std::vector<Observation>& seen = seen_[path];
    machine.watch(queue, Transfer::push,
                  [&seen, words = graph_.layout_of(queue).words()](Time now, const Word* token) {
                    seen.push_back({{token, token + words}, now});
                  });
    machine.watch(queue, Transfer::pop, [&seen, oldest = std::size_t{0}](Time now, const Word*) mutable {
      seen.at(oldest++).popped = now;
    });
  }
}

const std::vector<Observation>& Recording::operator[](std::string_view path) const {
  const BlockView block(graph_, graph_.blocks[graph_.find_block(path)]);
  block.require(seen_.contains(path), "it records nothing; name an observe");
  return seen_.find(path)->second;
}

}  // namespace gfsim
