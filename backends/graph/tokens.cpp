#include "backends/graph/tokens.h"

#include <algorithm>

#include "support/error.h"

namespace gfsim {

std::vector<Terminal> terminals(const Graph& graph, Role role) {
  std::vector<Terminal> found;
  for (const std::size_t block : graph.blocks_with(role)) {
    const BlockView view(graph, graph.blocks[block]);
    const std::size_t queue = view.queues(role == Role::source ? "out" : "in").front();
    found.push_back({block, queue, view.node.path, &graph.layout_of(queue)});
  }
  std::ranges::sort(found, {}, &Terminal::path);
  return found;
}

TokenSupply::TokenSupply(FrozenGraph frozen)
    : graph(std::move(frozen)), sources(terminals(*graph, Role::source)) {
  if (sources.empty()) throw Error("the graph " + graph->name + " has no source to give tokens to");
}

void TokenSupply::replenish(std::span<Machine* const> machines) {
  constexpr std::size_t spare_tokens = 64;  // so that a machine does not stop for each one
  Offer offer{};
  for (std::size_t wanted = 0; wanted < sources.size(); ++wanted) {
    const std::size_t block = sources[wanted].block;
    const auto starved = [&] {
      return std::ranges::any_of(machines,
                                 [&](const Machine* machine) { return machine->feed(block).starved(); });
    };
    if (!starved()) continue;
    std::size_t spare = 0;
    for (; spare < spare_tokens && next(wanted, offer); spare += starved() ? 0 : 1) {
      for (Machine* machine : machines)
        std::ranges::copy(offer.token, machine->feed(sources[offer.source].block).append());
    }
    if (spare == spare_tokens) continue;
    for (Machine* machine : machines) machine->feed(block).close();
  }
}

}  // namespace gfsim
