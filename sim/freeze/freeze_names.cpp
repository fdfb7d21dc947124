#include <fmt/format.h>

#include "sim/freeze/freeze_steps.h"
#include "support/error.h"

namespace gfsim::freezing {
namespace {

constexpr std::size_t max_name_length = 200;

bool is_identifier_path(std::string_view name, bool dots) {
  bool at_start = true;
  for (const char c : name) {
    const bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
    const bool may_follow = (c >= '0' && c <= '9') || (dots && c == '.');
    if (!letter && (at_start || !may_follow)) return false;
    at_start = c == '.';
  }
  return !at_start && name.size() <= max_name_length;
}

void check_name(std::string_view what, std::string_view name, bool dots) {
  if (is_identifier_path(name, dots)) return;
  throw Error(fmt::format("{} '{}': use up to {} letters, digits and underscores, and start with no digit",
                          what, name.substr(0, max_name_length), max_name_length));
}

template <class Node>
void check_sorted_names(std::string_view what, const std::vector<Node>& nodes, std::string Node::* name) {
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    check_name(what, nodes[i].*name, true);
    if (i > 0 && nodes[i].*name == nodes[i - 1].*name) {
      throw Error(fmt::format("{} {}: there are two of that name; rename one", what, nodes[i].*name));
    }
  }
}

}  // namespace

void check_names(const Graph& graph) {
  check_name("topology", graph.name, false);
  for (const Layout& layout : graph.layouts) {
    check_name("payload", layout.name(), false);
    for (const NamedField& field : layout.fields()) check_name("field", field.name, false);
  }
  check_sorted_names("block", graph.blocks, &BlockNode::path);
  check_sorted_names("queue", graph.queues, &QueueNode::name);
  for (const auto& constant : graph.constants) check_name("constant", constant.first, true);
  for (const BlockNode& block : graph.blocks) {
    for (const auto& key : block.config_keys) check_name("config key", key.second, true);
  }
}

}  // namespace gfsim::freezing
