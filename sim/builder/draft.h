// What a System, its Wires and its BlockBuilders share until the graph is frozen.
#pragma once

#include <deque>
#include <set>

#include "sim/graph.h"

namespace gfsim {

struct Draft {
  struct Queue {
    QueueNode node;
    Layout layout;
    std::string scope;
    bool has_producer = false, named = false;
    std::vector<ShapeChange> changes = {};  // a feedback's are made again on the queue that it joins
    std::optional<std::size_t> joined_to = {};
  };

  std::size_t resolve(std::size_t queue) const {
    while (const auto next = queues[queue].joined_to) queue = *next;
    return queue;
  }

  Queue& queue(std::size_t index) { return queues[resolve(index)]; }

  std::size_t add_queue(std::string name, const Layout& layout, std::string scope, std::uint64_t rate,
                        Time period) {
    queues.push_back(
        {.node = {.name = std::move(name), .shape = {.depth = 2 * rate, .rate = rate}, .period = period},
         .layout = layout,
         .scope = std::move(scope)});
    return queues.size() - 1;
  }

  std::string numbered_if_taken(const std::string& name) {
    const std::size_t use = ++default_names[name];
    return use == 1 ? name : name + "_" + std::to_string(use);
  }

  Graph graph;  // without its blocks, queues and layouts
  std::vector<std::shared_ptr<BlockNode>> blocks;
  std::deque<Queue> queues;
  ByName<std::size_t> default_names;
  ByName<std::size_t> queue_name_clashes;
  std::set<std::string> queue_names;  // those that do not come from a block's path
};

}  // namespace gfsim
