#include "sim/system.h"

#include <algorithm>
#include <deque>

#include "support/error.h"

namespace gfsim {

struct Draft {
  struct Queue {
    QueueNode node;
    Layout layout;
    std::string scope;
    bool has_producer = false, shaped = false, named = false;
    std::optional<std::size_t> joined_to;
  };

  std::size_t resolve(std::size_t queue) const {
    while (queues[queue].joined_to) queue = *queues[queue].joined_to;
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

  Graph graph;  // without its queues and layouts
  std::deque<Queue> queues;
  ByName<std::size_t> default_names;
};

const Layout& Wire::layout() const { return draft_->queue(queue_).layout; }
const QueueShape& Wire::shape() const { return draft_->queue(queue_).node.shape; }
const std::string& Wire::name() const { return draft_->queue(queue_).node.name; }
Time Wire::period() const { return draft_->queue(queue_).node.period; }

void Wire::set_shape(const QueueShape& shape) const {
  Draft::Queue& queue = draft_->queue(queue_);
  queue.node.shape = shape;
  queue.shaped = true;
}

void Wire::set_name(std::string_view name) const {
  Draft::Queue& queue = draft_->queue(queue_);
  queue.node.name = queue.scope + std::string(name);
  queue.named = true;
}

void Wire::join_to(const Wire& produced) const {
  Draft::Queue& back_edge = draft_->queue(queue_);
  Draft::Queue& target = produced.draft_->queue(produced.queue_);
  if (draft_ != produced.draft_ || back_edge.has_producer || &back_edge == &target) {
    throw Error("queue " + back_edge.node.name +
                ": connect a feedback once, to a block's output in the same System");
  }
  if (back_edge.shaped) target.node.shape = back_edge.node.shape;
  if (back_edge.named) target.node.name = back_edge.node.name;
  back_edge.joined_to = produced.queue_;
}

BlockBuilder& BlockBuilder::input(std::string_view group, const Wire& wire) {
  BlockNode& node = draft_->graph.blocks[block_];
  if (wire.draft_ != draft_)
    throw Error(node.path + ": its input belongs to another System; build both in one");
  node.ports[std::string(group)].push_back(wire.queue_);
  return *this;
}

Wire BlockBuilder::output(std::string_view group, const Layout& layout, std::uint64_t rate,
                          std::optional<Time> period) {
  BlockNode& node = draft_->graph.blocks[block_];
  auto& ports = node.ports[std::string(group)];
  const auto spec = std::ranges::find(node.spec->ports, group, &PortSpec::name);
  const bool numbered = spec != node.spec->ports.end() && spec->max > 1;
  const std::string name =
      node.path + "." + std::string(group) + (numbered ? std::to_string(ports.size()) : "");
  ports.push_back(draft_->add_queue(name, layout, scope_, rate, period.value_or(node.period)));
  draft_->queues.back().has_producer = true;
  return {draft_, ports.back()};
}

BlockBuilder& BlockBuilder::set(std::string_view param, ParamValue value) {
  BlockNode& node = draft_->graph.blocks[block_];
  const auto spec = std::ranges::find(node.spec->params, param, &ParamSpec::name);
  if (spec != node.spec->params.end() && spec->kind == ParamKind::constant) {
    draft_->graph.constants[node.path + "." + std::string(param)] = std::get<std::uint64_t>(value);
  } else {
    node.params[std::string(param)] = std::move(value);
  }
  return *this;
}

BlockBuilder& BlockBuilder::set_expression(std::string_view param, const std::vector<Var>& results) {
  return set(param, Var::flatten(results, draft_->graph.constants));
}

BlockBuilder& BlockBuilder::set_config_key(std::string_view param, std::string_view key) {
  if (!key.empty()) draft_->graph.blocks[block_].config_keys[std::string(param)] = key;
  return *this;
}

void BlockBuilder::refuse(std::string_view mend) const {
  const BlockNode& node = draft_->graph.blocks[block_];
  throw Error(node.path + " (" + std::string(node.spec->kind) + "): " + std::string(mend));
}

System::System(std::string name) : draft_(std::make_shared<Draft>()) { draft_->graph.name = std::move(name); }

System System::scope(std::string_view name) const {
  System inner = *this;
  inner.scope_.append(name).append(".");
  return inner;
}

Description& System::description() const { return draft_->graph.description; }

System System::clock(Time period) const {
  System clocked = *this;
  clocked.period_ = period;
  return clocked;
}

BlockBuilder System::add(const BlockSpec& spec, std::string_view name) const {
  std::string path =
      name.empty() ? draft_->numbered_if_taken(scope_ + std::string(spec.kind)) : scope_ + std::string(name);
  draft_->graph.blocks.push_back({.path = std::move(path), .spec = &spec, .period = period_});
  return {draft_, draft_->graph.blocks.size() - 1, scope_};
}

Wire System::add_unfed_queue(const Layout& layout, std::uint64_t rate) const {
  return {draft_,
          draft_->add_queue(draft_->numbered_if_taken(scope_ + "feedback"), layout, scope_, rate, period_)};
}

FrozenGraph System::freeze() const {
  Graph graph = draft_->graph;
  std::vector<std::size_t> position(draft_->queues.size());
  for (std::size_t i = 0; i < position.size(); ++i) {
    const Draft::Queue& queue = draft_->queues[i];
    if (queue.joined_to) continue;
    if (graph.layouts.empty() || graph.layouts.back() != queue.layout) graph.layouts.push_back(queue.layout);
    position[i] = graph.queues.size();
    graph.queues.emplace_back(queue.node).layout = graph.layouts.size() - 1;
  }
  for (BlockNode& block : graph.blocks) {
    for (auto& [group, queues] : block.ports) {
      for (std::size_t& queue : queues) queue = position[draft_->resolve(queue)];
    }
  }
  return gfsim::freeze(std::move(graph));
}

}  // namespace gfsim
