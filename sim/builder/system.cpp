#include "sim/builder/system.h"

#include <fmt/format.h>

#include "sim/builder/draft.h"
#include "support/error.h"

namespace gfsim {

const std::string& Wire::name() const { return draft_->queue(queue_).node.name; }
const Layout& Wire::layout() const { return draft_->queue(queue_).layout; }
const QueueShape& Wire::shape() const { return draft_->queue(queue_).node.shape; }
Time Wire::period() const { return draft_->queue(queue_).node.period; }

void Wire::set_shape(const QueueShape& shape) const {
  change_shape({shape.depth, shape.latency, shape.rate, shape.refill});
}

void Wire::change_shape(const ShapeChange& change) const {
  Draft::Queue& queue = draft_->queue(queue_);
  queue.node.shape = change.applied_to(queue.node.shape);
  queue.changes.push_back(change);
}

void Wire::set_name(std::string_view name) const {
  Draft::Queue& queue = draft_->queue(queue_);
  queue.node.name = queue.scope + std::string(name);
  queue.named = true;
  draft_->queue_names.insert(queue.node.name);
}

void Wire::set_free_name(std::string_view name) const {
  const std::string& scope = draft_->queue(queue_).scope;
  std::string path = scope + std::string(name);
  for (const std::string wanted = path; draft_->queue_names.contains(path);)
    path = fmt::format("{}_{}", wanted, 1 + ++draft_->queue_name_clashes[wanted]);
  set_name(std::string_view(path).substr(scope.size()));
}

void Wire::join_to(const Wire& produced) const {
  Draft::Queue& back_edge = draft_->queue(queue_);
  Draft::Queue& target = produced.draft_->queue(produced.queue_);
  if (draft_ != produced.draft_ || back_edge.has_producer || &back_edge == &target) {
    throw Error("queue " + back_edge.node.name +
                ": connect a feedback once, to a block's output in the same System");
  }
  for (const ShapeChange& change : back_edge.changes) produced.change_shape(change);
  if (back_edge.named) target.node.name = back_edge.node.name;
  back_edge.joined_to = produced.queue_;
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
  if (draft_->blocks.size() > max_graph_blocks)
    throw Error(fmt::format("a topology has 1 to {} blocks, and this one has more", max_graph_blocks));
  std::string path =
      name.empty() ? draft_->numbered_if_taken(scope_ + std::string(spec.kind)) : scope_ + std::string(name);
  auto node =
      std::make_shared<BlockNode>(BlockNode{.path = std::move(path), .spec = &spec, .period = period_});
  draft_->blocks.push_back(node);
  return {*this, std::move(node)};
}

Wire System::add_unfed_queue(const Layout& layout, std::uint64_t rate) const {
  const std::string name = draft_->numbered_if_taken(scope_ + "feedback");
  draft_->queue_names.insert(name);
  return {draft_, draft_->add_queue(name, layout, scope_, rate, period_)};
}

void System::copy_shared_queues(
    const std::function<Wires(const System&, const Wire&, std::size_t)>& copy) const {
  std::map<std::size_t, std::vector<std::size_t*>> consumers;
  for (const auto& block : draft_->blocks) {
    for (const PortSpec& port : block->spec->ports) {
      if (port.direction != Direction::in) continue;
      for (std::size_t& queue : block->ports[std::string(port.name)])
        consumers[draft_->resolve(queue)].push_back(&queue);
    }
  }
  for (const auto& [queue, ports] : consumers) {
    if (ports.size() < 2) continue;
    System beside = clock(draft_->queues[queue].node.period);
    beside.scope_ = draft_->queues[queue].scope;
    const Wires copies = copy(beside, {draft_, queue}, ports.size());
    for (std::size_t i = 0; i < ports.size(); ++i) *ports[i] = copies.at(i).queue_;
  }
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
  for (const auto& block : draft_->blocks) {
    for (auto& [group, queues] : graph.blocks.emplace_back(*block).ports) {
      for (std::size_t& queue : queues) queue = position[draft_->resolve(queue)];
    }
  }
  for (std::size_t block = 0; block < draft_->blocks.size(); ++block) {
    if (const auto complete = graph.blocks[block].spec->complete) complete(graph, block);
  }
  return gfsim::freeze(std::move(graph));
}

}  // namespace gfsim
