#include "sim/graph.h"

#include <fmt/format.h>

#include "support/error.h"
#include "support/nearest.h"

namespace gfsim {
namespace {

template <class Node>
std::size_t position_of(const std::vector<Node>& nodes, std::string Node::* name_of, std::string_view name,
                        std::string_view what) {
  std::vector<std::string_view> known;
  for (const Node& node : nodes) {
    if (node.*name_of == name) return known.size();
    known.push_back(node.*name_of);
  }
  throw Error(fmt::format("the graph has no {} '{}'{}", what, name, suggestion(name, known)));
}

template <class Value>
const Value& declared(const ByName<Value>& values, std::string_view name, const BlockNode& node) {
  const auto found = values.find(name);
  if (found == values.end())
    throw std::logic_error(fmt::format("{} declares no '{}'", node.spec->kind, name));
  return found->second;
}

}  // namespace

std::size_t Graph::find_queue(std::string_view queue_name) const {
  return position_of(queues, &QueueNode::name, queue_name, "queue");
}

std::size_t Graph::find_block(std::string_view path) const {
  return position_of(blocks, &BlockNode::path, path, "block");
}

std::vector<std::size_t> Graph::blocks_with(Role role) const {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    if (blocks[i].spec->role == role) found.push_back(i);
  }
  return found;
}

std::vector<Word> Graph::constant_values() const {
  std::vector<Word> values;
  values.reserve(constants.size());
  for (const auto& constant : constants) values.push_back(constant.second);
  return values;
}

std::uint64_t BlockView::number(std::string_view name) const { return declared(node.binding, name, node); }

Word BlockView::constant(std::string_view param) const {
  return declared(graph.constants, fmt::format("{}.{}", node.path, param), node);
}

Field BlockView::field(std::string_view param) const {
  const auto part = [&](const char* name) {
    return static_cast<std::uint32_t>(number(std::string(param) + name));
  };
  return {part(".offset"), part(".width"), part(".count"), part(".stride")};
}

const std::string& BlockView::text(std::string_view param) const {
  return std::get<std::string>(declared(node.params, param, node));
}

const std::vector<std::uint64_t>& BlockView::list(std::string_view param) const {
  return std::get<std::vector<std::uint64_t>>(declared(node.params, param, node));
}

const Expression& BlockView::expression(std::string_view param) const {
  return std::get<Expression>(declared(node.params, param, node));
}

const std::vector<std::size_t>& BlockView::queues(std::string_view group) const {
  return declared(node.ports, group, node);
}

const Layout& BlockView::layout(std::string_view group, std::size_t port) const {
  return graph.layout_of(queues(group).at(port));
}

std::size_t BlockView::count_of(const GaugeSpec& gauge) const {
  if (gauge.count != nullptr) return gauge.count(*this);
  return gauge.per.empty() ? 1 : queues(gauge.per).size();
}

std::string BlockView::key_of(std::string_view param) const {
  const auto key = node.config_keys.find(param);
  return key != node.config_keys.end() ? key->second : fmt::format("{}.{}", node.path, param);
}

void BlockView::require(bool holds, std::string_view mend) const {
  if (!holds) refuse(mend);
}

void BlockView::refuse(std::string_view mend) const {
  throw Error(fmt::format("{} ({}): {}", node.path, node.spec->kind, mend));
}

}  // namespace gfsim
