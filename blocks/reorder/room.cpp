#include "blocks/reorder/room.h"

#include <algorithm>

#include "blocks/credit/credit.h"
#include "blocks/reorder/reorder.h"
#include "sim/freeze/resize.h"

namespace gfsim {
namespace {

constexpr std::size_t no_queue = ~std::size_t{0};

bool is_kind(const BlockNode& block, std::initializer_list<std::string_view> kinds) {
  return std::ranges::find(kinds, block.spec->kind) != kinds.end();
}

std::string key_field_of(const BlockNode& block) {
  const auto by = block.params.find("by");
  const auto* name = by == block.params.end() ? nullptr : std::get_if<std::string>(&by->second);
  return block.spec == &reorder_spec() && name != nullptr ? *name : "";
}

// Keys wrap, so no more tokens may be under way than there are keys.
std::uint64_t room_for(std::uint64_t entries, const Field& key) {
  return std::min(entries - 1, low_bits(key.width)) + 1;
}

// The ways by which tokens come to a queue, in a graph that has not been checked yet.
class Upstream {
 public:
  explicit Upstream(Graph& graph) : ports_(graph.queues.size()) {
    for (BlockNode& block : graph.blocks) {
      for (const PortSpec& group : block.spec->ports) {
        if (group.direction != Direction::out) continue;
        std::vector<std::size_t>& queues = block.ports[std::string(group.name)];
        for (std::size_t i = 0; i < queues.size(); ++i) ports_[queues[i]] = {&block, &queues, i};
      }
    }
  }

  // The last queue before tokens can overtake each other, of those that every token for `end` passes and no
  // other.
  std::size_t place_for_credit(std::size_t end) const {
    const Reach all = reach(end, no_queue);
    std::vector<std::size_t> way;
    for (std::size_t queue = all.origin; queue != no_queue; queue = all.leads_to[queue]) way.push_back(queue);
    std::size_t place = no_queue;
    for (auto queue = way.rbegin(); queue != way.rend(); ++queue) {
      const Reach between = reach(end, *queue);
      if (between.origin != no_queue || between.loses_tokens) continue;
      if (between.overtakes) place = *queue;
      if (!reach(*queue, no_queue).overtakes) break;
    }
    return place;
  }

  void give_producer(std::size_t of_queue, std::size_t queue) {
    (*ports_[of_queue].group)[ports_[of_queue].index] = queue;
  }

 private:
  struct OutputPort {
    BlockNode* block = nullptr;
    std::vector<std::size_t>* group = nullptr;
    std::size_t index = 0;
  };
  struct Reach {
    std::vector<std::size_t> leads_to;  // for each queue that was reached, the next on the way
    std::size_t origin = no_queue;      // one that leaves a source, or another keyed reorder
    bool overtakes = false, loses_tokens = false;
  };

  std::vector<std::size_t> feeders(std::size_t queue) const {
    const auto& [block, group, index] = ports_[queue];
    if (block == nullptr || !block->ports.contains("in") || !key_field_of(*block).empty()) return {};
    const std::vector<std::size_t>& inputs = block->ports.at("in");
    if (is_kind(*block, {"barrier", "issue", "memory"}) && index < inputs.size()) return {inputs[index]};
    return inputs;
  }

  // Walks back from `end`, and not beyond `stop`.
  Reach reach(std::size_t end, std::size_t stop) const {
    Reach found{std::vector<std::size_t>(ports_.size(), no_queue)};
    const auto is_reached = [&](std::size_t queue) {
      return queue == end || found.leads_to[queue] != no_queue;
    };
    std::vector<std::size_t> queues{end};
    for (std::size_t i = 0; i < queues.size(); ++i) {
      if (queues[i] == stop) continue;
      const std::vector<std::size_t> earlier = feeders(queues[i]);
      if (earlier.empty()) found.origin = queues[i];
      for (const std::size_t queue : earlier) {
        if (is_reached(queue)) continue;
        found.leads_to[queue] = queues[i];
        queues.push_back(queue);
      }
    }
    for (const std::size_t queue : queues) {
      const auto& [block, group, index] = ports_[queue];
      if (queue == stop || block == nullptr) continue;
      found.overtakes |= is_kind(*block, {"merge", "crossbar", "engine", "issue", "schedule"});
      found.loses_tokens |= is_kind(*block, {"adapt"}) || (is_kind(*block, {"route", "crossbar"}) &&
                                                           !std::ranges::all_of(*group, is_reached));
    }
    return found;
  }

  std::vector<OutputPort> ports_;
};

}  // namespace

void reserve_reorder_room(Graph& graph, std::size_t reorder) {
  BlockNode& block = graph.blocks[reorder];
  const std::string by = key_field_of(block);
  if (by.empty() || block.ports["in"].size() != 1 || !block.ports["released"].empty()) return;
  const std::size_t in = block.ports["in"][0];
  const NamedField* key = graph.layout_of(in).find(by);
  const auto* entries =
      std::get_if<std::uint64_t>(&block.params.try_emplace("entries", default_reorder_entries).first->second);
  Upstream upstream(graph);
  const std::size_t place = upstream.place_for_credit(in);
  if (key == nullptr || entries == nullptr || *entries - 1 >= max_reorder_entries || place == no_queue ||
      graph.queues[place].period != block.period)
    return;

  // The credit costs no cycle: it takes tokens in the epoch in which they are made, and fills their old
  // queue.
  const std::size_t waiting = graph.queues.size(), released = waiting + 1;
  const std::uint64_t rate = graph.queues[place].shape.rate;
  BlockNode credit{.path = block.path + "_room",
                   .spec = &credit_spec(),
                   .period = block.period,
                   .ports = {{"in", {waiting}}, {"returned", {released}}, {"out", {place}}},
                   .params = {{"credits", room_for(*entries, *key)}, {"amount", "count"}}};
  graph.queues.push_back({credit.path + ".in",
                          graph.queues[place].layout,
                          {.depth = rate, .latency = 0, .rate = rate},
                          block.period});
  graph.queues.push_back({block.path + ".released", graph.layouts.size(), {}, block.period});
  graph.layouts.push_back(Released());
  upstream.give_producer(place, waiting);
  block.ports["released"] = {released};
  block.params["released_count"] = "count";
  graph.blocks.push_back(std::move(credit));
}

void follow_reorder_room(Follower& credit) {
  const auto reorder = credit.upstream("returned", reorder_spec());
  if (!reorder || credit.node.path != reorder->node.path + "_room") return;
  if (reorder->number("entries") != reorder->was.number("entries") ||
      credit.number("credits") == credit.was.number("credits"))
    credit.set("credits", room_for(reorder->number("entries"), reorder->field("by")));
}

}  // namespace gfsim
