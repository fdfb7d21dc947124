#include "sim/deadlock.h"

#include <fmt/format.h>

#include <algorithm>

namespace gfsim {
namespace {

// A gauge this large only measures, and holds nothing back.
constexpr std::uint64_t unlimited_capacity = std::uint64_t{1} << 48;

struct StuckBlock {
  std::string sentence, raise;
  bool own_cause = false;  // it is stuck for a reason other than a full output
  std::size_t distance = 0;
};

// Queues crossed on the shortest way from a source. Back-pressure spreads upstream, so causes lie far.
std::vector<std::size_t> distances_from_sources(const Graph& graph) {
  std::vector<std::vector<std::size_t>> consumers(graph.blocks.size());
  for (const QueueNode& queue : graph.queues) consumers[queue.producer].push_back(queue.consumer);
  std::vector<std::size_t> distance(graph.blocks.size()), reached = graph.blocks_with(Role::source);
  for (const std::size_t source : reached) distance[source] = 1;
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (const std::size_t consumer : consumers[reached[i]]) {
      if (distance[consumer] != 0) continue;
      distance[consumer] = distance[reached[i]] + 1;
      reached.push_back(consumer);
    }
  }
  return distance;
}

void list_item(std::string& list, const std::string& item) { list += (list.empty() ? "" : ", ") + item; }

StuckBlock wait_of(const Machine& machine, std::size_t index) {
  const Graph& graph = machine.graph();
  const BlockView block(graph, graph.blocks[index]);
  const BlockSpec& spec = *block.node.spec;
  bool has_work = spec.role == Role::source && !machine.feed(index).backlog.empty();
  std::string state, empty_inputs;
  const QueueNode* full_output = nullptr;
  std::string_view waits_for = spec.waits_for, relieved_by = spec.relieved_by;
  double fullest = -1;
  for (const PortSpec& port : spec.ports) {
    for (const std::size_t q : block.queues(port.name)) {
      const QueueNode& queue = graph.queues[q];
      const std::size_t held = machine.tokens_in(q);
      if (port.direction == Direction::out && held == queue.shape.depth && !queue.may_rest)
        full_output = &queue;
      if (port.direction != Direction::in) continue;
      has_work = has_work || (held > 0 && !queue.may_rest);
      held > 0 ? list_item(state, fmt::format("{} waiting on {}", held, queue.name))
               : list_item(empty_inputs, queue.name);
    }
  }
  for (std::size_t g = block.node.first_gauge; g < graph.gauges.size() && graph.gauges[g].block == index;
       ++g) {
    const GaugeNode& gauge = graph.gauges[g];
    if (!gauge.spec->drains && gauge.capacity >= unlimited_capacity) continue;
    const std::uint64_t level = machine.gauge(g).level();
    if (level > 0) list_item(state, fmt::format("{} holds {} of {}", gauge.name, level, gauge.capacity));
    has_work = has_work || (level > 0 && gauge.spec->drains);
    const double share = static_cast<double>(level) / static_cast<double>(gauge.capacity);
    if (share >= fullest && !gauge.spec->waits_for.empty()) {
      waits_for = gauge.spec->waits_for;
      relieved_by = gauge.spec->capacity;
    }
    fullest = std::max(fullest, share);
  }
  if (!has_work) return {};
  if (full_output == nullptr && !empty_inputs.empty()) list_item(state, "nothing on " + empty_inputs);
  if (!state.empty()) state = " (" + state + ")";
  if (full_output != nullptr) {
    return {fmt::format("{} waits for room in queue {}, which {} does not empty{}", block.node.path,
                        full_output->name, graph.blocks[full_output->consumer].path, state),
            "the depth of queue " + full_output->name};
  }
  return {
      fmt::format("{} waits for {}{}", block.node.path, waits_for.empty() ? "more input" : waits_for, state),
      relieved_by.empty() ? "" : block.key_of(relieved_by), true};
}

}  // namespace

Deadlock diagnose(const Machine& machine) {
  const std::vector<std::size_t> distance = distances_from_sources(machine.graph());
  std::vector<StuckBlock> waits;
  for (std::size_t block = 0; block < distance.size(); ++block) {
    StuckBlock wait = wait_of(machine, block);
    wait.distance = distance[block];
    if (!wait.sentence.empty()) waits.push_back(std::move(wait));
  }
  std::ranges::stable_sort(waits, std::greater(),
                           [](const StuckBlock& wait) { return std::pair(wait.own_cause, wait.distance); });

  Deadlock deadlock{.time = machine.active_until()};
  for (const StuckBlock& wait : waits) {
    deadlock.waits.push_back(wait.sentence);
    if (deadlock.raise.empty()) deadlock.raise = wait.raise;
  }
  return deadlock;
}

std::string Deadlock::text() const {
  std::string lines = fmt::format("deadlock at cycle {}:\n", time);
  for (const std::string& wait : waits) lines += "  " + wait + "\n";
  return raise.empty() ? lines : lines + "  Raise " + raise + ".\n";
}

}  // namespace gfsim
