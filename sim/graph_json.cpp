#include "sim/graph_json.h"

#include <nlohmann/json.hpp>

#include "sim/description_json.h"
#include "support/sha256.h"

namespace gfsim {
namespace {

using nlohmann::json;

template <class Plain>
json encode(const Plain& value) {
  return value;
}

// A node is [operation, operands...].
json encode(const Expression& expression) {
  json nodes = json::array();
  for (const Expression::Node& node : expression.nodes) {
    json& item = nodes.emplace_back(json::array({op_names[static_cast<std::size_t>(node.op)]}));
    if (node.op == Op::constant || node.op == Op::field) item.push_back(node.name);
    if (node.op == Op::literal || node.op == Op::field) item.push_back(node.value);
    for (std::size_t i = 0; i < arity(node.op); ++i) item.push_back(node.args[i]);
  }
  return {{"nodes", std::move(nodes)}, {"results", expression.results}};
}

json encode(const Layout& layout) {
  json fields = json::array();
  for (const NamedField& field : layout.fields()) {
    fields.push_back(
        {{"name", field.name}, {"width", field.width}, {"count", field.count}, {"offset", field.offset}});
    if (field.is_signed) fields.back()["signed"] = true;
  }
  return {{"name", layout.name()}, {"fields", std::move(fields)}};
}

json encode(const QueueNode& queue) {
  return {{"name", queue.name},         {"layout", queue.layout},
          {"depth", queue.shape.depth}, {"latency", queue.shape.latency},
          {"rate", queue.shape.rate},   {"refill", queue.shape.refill},
          {"period", queue.period}};
}

json encode_block(const Graph& graph, const BlockNode& block) {
  json item = {{"path", block.path},     {"kind", block.spec->kind}, {"version", block.spec->version},
               {"period", block.period}, {"params", json::object()}, {"config_keys", block.config_keys}};
  for (const auto& [group, queues] : block.ports) {
    json& names = item["ports"][group] = json::array();
    for (const std::size_t queue : queues) names.push_back(graph.queues[queue].name);
  }
  for (const auto& [name, value] : block.params) {
    item["params"][name] = std::visit([](const auto& held) { return encode(held); }, value);
  }
  return item;
}

std::string encode_graph(const Graph& graph, bool with_values) {
  json document = {{"format", "gfsim-graph"},
                   {"format_version", graph_format_version},
                   {"name", with_values ? graph.name : ""},
                   {"constants", json::object()}};
  for (const auto& [name, value] : graph.constants) document["constants"][name] = with_values ? value : 0;
  for (const auto& [name, range] : graph.ranges) {
    if (with_values) document["ranges"][name] = {range.min, range.max};
  }
  for (const Layout& layout : graph.layouts) document["layouts"].push_back(encode(layout));
  for (const QueueNode& queue : graph.queues) document["queues"].push_back(encode(queue));
  for (const BlockNode& block : graph.blocks) document["blocks"].push_back(encode_block(graph, block));
  if (with_values) document["description"] = description_json(graph.description);
  return document.dump();
}

}  // namespace

std::string to_json(const Graph& graph) { return encode_graph(graph, true); }
std::string structure_json(const Graph& graph) { return encode_graph(graph, false); }
std::string fingerprint(const Graph& graph) { return "sha256:" + sha256(to_json(graph)); }

}  // namespace gfsim
