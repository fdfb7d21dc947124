#include "backends/specialized/known_numbers.h"

#include <algorithm>

#include "sim/kernel/provider_machine.h"

namespace gfsim {

KnownNumbers known_numbers_of(const Graph& graph, bool with_wiring) {
  const std::vector<Wiring> wirings = wirings_of(graph);
  KnownNumbers known;
  for (const BlockNode& block : graph.blocks) {
    ByName<std::uint64_t>& numbers = known.emplace_back(block.binding);
    for (const auto& [group, queues] : block.ports) {
      if (!with_wiring || queues.empty()) continue;
      for (const auto& named : wiring_members) {
        const auto value = [&](std::size_t queue) { return wirings[queue].*named.second; };
        const auto [least, most] = std::ranges::minmax(queues, {}, value);
        if (value(least) == value(most)) numbers[group + std::string(named.first)] = value(least);
      }
    }
  }
  return known;
}

void keep_common(KnownNumbers& known, const KnownNumbers& other) {
  std::size_t block = 0;
  for (ByName<std::uint64_t>& ours : known) {
    std::erase_if(ours, [&theirs = other.at(block++)](const auto& number) {
      const auto found = theirs.find(number.first);
      return found == theirs.end() || found->second != number.second;
    });
  }
}

std::string outline_of(const Graph& graph) {
  std::string outline;
  for (const BlockNode& block : graph.blocks) {
    outline.append(block.spec->kind).append("/").append(std::to_string(block.period)).append(" ");
  }
  return outline;
}

}  // namespace gfsim
