#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "sim/freeze/freeze_steps.h"
#include "support/error.h"

namespace gfsim {
namespace {

constexpr std::uint64_t max_total_queue_words = 1U << 25;
constexpr std::uint64_t max_storage_bytes = 1U << 30;

template <class Item>
std::vector<std::size_t> order_by(const std::vector<Item>& items, std::string Item::* name) {
  std::vector<std::size_t> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](auto a, auto b) { return items[a].*name < items[b].*name; });
  return order;
}

// Returns where each item went.
template <class Item>
std::vector<std::size_t> rearrange(std::vector<Item>& items, const std::vector<std::size_t>& order) {
  std::vector<Item> arranged;
  std::vector<std::size_t> position(items.size());
  for (const std::size_t old : order) {
    position[old] = arranged.size();
    arranged.push_back(std::move(items[old]));
  }
  items = std::move(arranged);
  return position;
}

// After this, nothing shows the order in which things were declared.
void sort_by_name(Graph& graph) {
  rearrange(graph.blocks, order_by(graph.blocks, &BlockNode::path));
  const auto position = rearrange(graph.queues, order_by(graph.queues, &QueueNode::name));
  for (BlockNode& block : graph.blocks) {
    for (auto& [group, queues] : block.ports) {
      for (std::size_t& queue : queues) queue = position.at(queue);
    }
  }
  std::vector<Layout> used;
  std::map<std::size_t, std::size_t> moved_to;
  for (QueueNode& queue : graph.queues) {
    const auto [move, is_new] = moved_to.try_emplace(queue.layout);
    if (is_new) {
      const Layout& layout = graph.layouts.at(queue.layout);
      move->second = static_cast<std::size_t>(std::find(used.begin(), used.end(), layout) - used.begin());
      if (move->second == used.size()) used.push_back(layout);
    }
    queue.layout = move->second;
  }
  graph.layouts = std::move(used);
}

void check_size(const Graph& graph) {
  if (graph.blocks.empty() || graph.blocks.size() > max_graph_blocks) {
    throw Error(fmt::format("a topology has 1 to {} blocks, not {}", max_graph_blocks, graph.blocks.size()));
  }
  std::uint64_t slots = 0, words = 0;
  for (const QueueNode& queue : graph.queues) slots += std::min(queue.shape.depth, max_queue_depth);
  for (const Layout& layout : graph.layouts) words = std::max<std::uint64_t>(words, layout.words());
  constexpr std::uint64_t bookkeeping_words = 7;
  if (slots * (words + bookkeeping_words) > max_total_queue_words) {
    throw Error("the queues together could hold more than the limit of 256 MiB; make them shallower");
  }
}

void check_storage(const Graph& graph) {
  std::uint64_t bytes = 0;
  for (const BlockNode& node : graph.blocks) {
    const BlockView block(graph, node);
    if (node.spec->storage_bytes != nullptr) bytes += node.spec->storage_bytes(block);
    block.require(bytes <= max_storage_bytes,
                  "with it the blocks' tables pass the limit of 1 GiB; make them smaller");
  }
}

void number_constants(Graph& graph) {
  ByName<std::uint32_t> position;
  for (const auto& constant : graph.constants) {
    position.emplace(constant.first, static_cast<std::uint32_t>(position.size()));
  }
  for (BlockNode& block : graph.blocks) {
    for (auto& [name, value] : block.params) {
      auto* expression = std::get_if<Expression>(&value);
      if (expression == nullptr) continue;
      for (Expression::Node& node : expression->nodes) {
        if (node.op == Op::constant) node.constant = position.at(node.name);
      }
    }
  }
}

void list_gauges(Graph& graph) {
  graph.gauges.clear();
  for (std::size_t b = 0; b < graph.blocks.size(); ++b) {
    const BlockView block(graph, graph.blocks[b]);
    graph.blocks[b].first_gauge = graph.gauges.size();
    for (const GaugeSpec& spec : block.node.spec->gauges) {
      const std::string name = fmt::format("{}.{}", block.node.path, spec.name);
      const std::uint64_t capacity = spec.capacity.empty() ? 1 : block.number(spec.capacity);
      const std::size_t count = block.count_of(spec);
      for (std::size_t i = 0; i < count; ++i) {
        const bool numbered = count > 1 || !spec.per.empty();
        graph.gauges.push_back({numbered ? name + std::to_string(i) : name, b, &spec, capacity});
      }
    }
  }
}

}  // namespace

void freezing::connect(Graph& graph) {
  check_size(graph);
  sort_by_name(graph);
  check_names(graph);
  connect_queues(graph);
  for (BlockNode& block : graph.blocks) freezing::bind(graph, block);
}

FrozenGraph freeze(Graph draft) {
  freezing::connect(draft);
  for (const BlockNode& block : draft.blocks) {
    if (block.spec->check != nullptr) block.spec->check({draft, block});
  }
  freezing::check_constants(draft);
  check_storage(draft);
  number_constants(draft);
  const auto position = rearrange(draft.blocks, freezing::schedule(draft));
  for (QueueNode& queue : draft.queues) {
    queue.producer = position[queue.producer];
    queue.consumer = position[queue.consumer];
  }
  list_gauges(draft);
  return std::make_shared<const Graph>(std::move(draft));
}

}  // namespace gfsim
