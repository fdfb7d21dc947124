#include "sim/freeze/resize.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <functional>

#include "sim/freeze/freeze_steps.h"
#include "support/error.h"
#include "support/nearest.h"

namespace gfsim {
namespace {

constexpr int max_settling_rounds = 64;

struct ShapePart {
  std::string_view name;
  std::uint64_t QueueShape::* value;
  std::optional<std::uint64_t> ShapeChange::* change;
  Range range;
  std::string_view help;
};

constexpr ShapePart shape_parts[] = {
    {"depth", &QueueShape::depth, &ShapeChange::depth, {1, max_queue_depth}, "Tokens that the queue holds"},
    {"latency",
     &QueueShape::latency,
     &ShapeChange::latency,
     {0, max_queue_latency},
     "Cycles from a push to a pop"},
    {"rate",
     &QueueShape::rate,
     &ShapeChange::rate,
     {1, max_queue_rate},
     "Most pushes, and pops, in a cycle"}};

// Where in a graph a key leads. A config key can lead to several blocks.
struct KeyTarget {
  GraphKey key;
  std::vector<std::pair<std::size_t, const ParamSpec*>> params = {};
  std::size_t queue = 0;
  const ShapePart* part = nullptr;
};

void add_param_keys(const Graph& graph, std::size_t index, ByName<KeyTarget>& targets) {
  const BlockView block(graph, graph.blocks[index]);
  for (const ParamSpec& param : block.node.spec->params) {
    if (param.derived || (param.kind != ParamKind::structural && param.kind != ParamKind::policy)) continue;
    const Range range =
        param.choices.empty() ? Range{param.min, param.max} : Range{0, param.choices.size() - 1};
    for (const std::string& name :
         {fmt::format("{}.{}", block.node.path, param.name), block.key_of(param.name)}) {
      const GraphKey key{name,
                         block.number(param.name),
                         range,
                         {param.choices.begin(), param.choices.end()},
                         std::string(param.help)};
      targets.try_emplace(name, KeyTarget{key}).first->second.params.emplace_back(index, &param);
    }
  }
}

ByName<KeyTarget> key_targets(const Graph& graph) {
  ByName<KeyTarget> targets;
  for (const auto& [name, range] : freezing::constant_ranges(graph))
    targets[name].key = {name, graph.constants.at(name), range, {}, "A constant of the graph", true};
  for (std::size_t block = 0; block < graph.blocks.size(); ++block) add_param_keys(graph, block, targets);
  for (std::size_t index = 0; index < graph.queues.size(); ++index) {
    const QueueNode& queue = graph.queues[index];
    for (const ShapePart& part : shape_parts) {
      const std::string name = fmt::format("{}.{}", queue.name, part.name);
      const GraphKey key{name, queue.shape.*part.value, part.range, {}, std::string(part.help)};
      targets.try_emplace(name, KeyTarget{key, {}, index, &part});
    }
  }
  return targets;
}

const KeyTarget& target_of(const ByName<KeyTarget>& targets, const std::string& name, Word value) {
  const auto found = targets.find(name);
  if (found == targets.end()) {
    std::vector<std::string_view> known;
    known.reserve(targets.size());
    for (const auto& target : targets) known.push_back(target.first);
    throw Error(fmt::format("the graph has no constant or size '{}'{}", name, suggestion(name, known)));
  }
  const Range range = found->second.key.range;
  if (value < range.min || value > range.max) {
    throw Error(fmt::format("{} is {}; make it {} {}", name, value, range.min,
                            range.max == Range().max ? "or more" : fmt::format("to {}", range.max)));
  }
  return found->second;
}

FrozenGraph settle(Graph draft, const Graph& before) {
  for (int round = 0; round < max_settling_rounds; ++round) {
    freezing::connect(draft);
    const std::size_t layouts = draft.layouts.size();
    for (std::size_t index = 0; index < draft.blocks.size(); ++index) {
      Follower block(draft, before, index);
      if (block.node.spec->follow != nullptr) block.node.spec->follow(block);
    }
    if (draft.layouts.size() == layouts) return freeze(std::move(draft));
  }
  throw Error("blocks that share a payload need its fields at different sizes; give those blocks one size");
}

}  // namespace

std::vector<GraphKey> keys_of(const Graph& graph) {
  std::vector<GraphKey> keys;
  for (auto& [name, target] : key_targets(graph)) keys.push_back(std::move(target.key));
  return keys;
}

FrozenGraph resized(const Graph& graph, const ByName<Word>& changes) {
  Graph before = graph;
  freezing::connect(before);
  Graph draft = before;
  const ByName<KeyTarget> targets = key_targets(before);
  std::map<std::size_t, ShapeChange> shapes;
  for (const auto& [name, value] : changes) {
    const KeyTarget& target = target_of(targets, name, value);
    if (value == target.key.value) continue;
    if (target.key.is_constant) draft.constants[name] = value;
    if (target.part != nullptr) shapes[target.queue].*target.part->change = value;
    for (const auto& [block, param] : target.params) {
      draft.blocks[block].params[std::string(param->name)] =
          param->choices.empty() ? ParamValue(value) : std::string(param->choices.at(value));
    }
  }
  for (auto& [index, change] : shapes) {
    QueueNode& queue = draft.queues[index];
    if (changes.contains(queue.name + ".depth") && !change.depth) change.depth = queue.shape.depth;
    queue.shape = change.applied_to(queue.shape);
  }
  return settle(std::move(draft), before);
}

FrozenGraph freeze_edited(Graph draft) {
  freezing::connect(draft);
  return settle(draft, draft);
}

Follower::Follower(Graph& graph, const Graph& before, std::size_t block)
    : BlockView(graph, graph.blocks[block]),
      was(before, before.blocks[block]),
      draft_(graph),
      block_(block) {}

bool Follower::payloads_changed() const {
  return std::ranges::any_of(node.ports, [&](const auto& group) {
    return std::ranges::any_of(group.second, [&](std::size_t queue) {
      return graph.layout_of(queue) != was.graph.layout_of(queue);
    });
  });
}

std::optional<Follower> Follower::upstream(std::string_view group, const BlockSpec& kind) const {
  std::vector<bool> seen(graph.blocks.size());
  for (std::deque<std::size_t> next(queues(group).begin(), queues(group).end()); !next.empty();
       next.pop_front()) {
    const std::size_t index = graph.queues[next.front()].producer;
    const BlockNode& producer = graph.blocks[index];
    if (producer.spec == &kind) return Follower(draft_, was.graph, index);
    if (const auto in = producer.ports.find("in"); !seen[index] && in != producer.ports.end())
      next.insert(next.end(), in->second.begin(), in->second.end());
    seen[index] = true;
  }
  return std::nullopt;
}

void Follower::set(std::string_view param, ParamValue value) {
  draft_.blocks[block_].params[std::string(param)] = std::move(value);
}

void Follower::set_shape(std::string_view group, const QueueShape& shape) {
  for (const std::size_t queue : queues(group)) draft_.queues[queue].shape = shape;
}

void Follower::follow_rate(std::string_view group, std::uint64_t before, std::uint64_t after) {
  if (before == after || queues(group).empty()) return;
  const QueueShape shape = graph.queues[queues(group).front()].shape;
  if (shape.rate == before)
    set_shape(group, ShapeChange{.rate = std::min(after, max_queue_rate)}.applied_to(shape));
}

// `change` gives the new payload of a queue, or nothing if the change stops there.
template <class Change>
void Follower::spread(std::string_view group, const Change& change) {
  std::vector<bool> seen(graph.blocks.size());
  std::map<std::size_t, std::optional<std::size_t>> changed_to;
  for (std::vector<std::size_t> next = queues(group); !next.empty();) {
    QueueNode& queue = draft_.queues[next.back()];
    next.pop_back();
    if (!changed_to.contains(queue.layout)) {
      std::optional<Layout> payload = change(graph.layouts[queue.layout]);
      changed_to[queue.layout] = payload ? std::optional(graph.layouts.size()) : std::nullopt;
      if (payload) draft_.layouts.push_back(std::move(*payload));
    }
    const std::optional<std::size_t> layout = changed_to[queue.layout];
    if (!layout) continue;
    queue.layout = *layout;
    for (const std::size_t end : {queue.producer, queue.consumer}) {
      if (seen[end]) continue;
      seen[end] = true;
      for (const auto& ports : graph.blocks[end].ports)
        next.insert(next.end(), ports.second.begin(), ports.second.end());
    }
  }
}

void Follower::resize(std::string_view group, const std::string& field, std::uint64_t width,
                      std::uint64_t count) {
  const NamedField* found = queues(group).empty() ? nullptr : layout(group).find(field);
  if (found == nullptr || (found->width == width && found->count == count)) return;
  spread(group, [&, old = Field(*found)](const Layout& payload) -> std::optional<Layout> {
    const NamedField* same = payload.find(field);
    if (same == nullptr || same->width != old.width || same->count != old.count) return std::nullopt;
    Layout changed(payload.name());
    for (const NamedField& each : payload.fields())
      changed.add(each.name, &each == same ? width : each.width, &each == same ? count : each.count,
                  each.is_signed);
    return changed;
  });
}

void Follower::replace(std::string_view group, const Layout& payload) {
  if (queues(group).empty() || layout(group) == payload) return;
  spread(group, [&, old = layout(group)](const Layout& each) {
    return each == old ? std::optional(payload) : std::nullopt;
  });
}

}  // namespace gfsim
