#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/graphviz.hpp>
#include <fmt/format.h>

#include <sstream>

#include "backends/graph/file.h"

namespace gfsim {
namespace {

// Every name in a frozen graph is made of identifiers, so none needs escaping.
struct DotAttributes {
  std::string text;
};
using Drawing =
    boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS, DotAttributes, DotAttributes>;

std::string dot_label(const BlockNode& block) {
  std::string label = fmt::format("{}\\n{}", block.path, block.spec->kind);
  if (block.period != 1) label += fmt::format(", period {}", block.period);
  for (const ParamSpec& param : block.spec->params) {
    if (param.kind != ParamKind::structural) continue;
    label += fmt::format("\\n{} = {}", param.name, block.binding.find(param.name)->second);
  }
  return label;
}

std::string dot_label(const Graph& graph, const QueueNode& queue) {
  return fmt::format("{}: {}\\ndepth {}, latency {}, rate {}{}", queue.name,
                     graph.layouts[queue.layout].name(), queue.shape.depth, queue.shape.latency,
                     queue.shape.rate, queue.shape.refill ? ", refill" : "");
}

std::string dot_scopes(const Graph& graph) {
  ByName<std::string> members;
  for (std::size_t i = 0; i < graph.blocks.size(); ++i) {
    const std::string& path = graph.blocks[i].path;
    if (const std::size_t dot = path.rfind('.'); dot != path.npos)
      members[path.substr(0, dot)] += fmt::format(" {};", i);
  }
  std::string text;
  for (const auto& [scope, blocks] : members) {
    text += fmt::format("subgraph \"cluster_{0}\" {{ label=\"{0}\";{1} }}\n", scope, blocks);
  }
  return text;
}

Drawing drawing_of(const Graph& graph) {
  Drawing drawing(graph.blocks.size());
  for (const QueueNode& queue : graph.queues) {
    boost::add_edge(queue.producer, queue.consumer, {fmt::format("[label=\"{}\"]", dot_label(graph, queue))},
                    drawing);
  }
  for (std::size_t i = 0; i < graph.blocks.size(); ++i) {
    const BlockView block(graph, graph.blocks[i]);
    drawing[i].text = fmt::format("[label=\"{}\"]", dot_label(block.node));
    for (const PortSpec& port : block.node.spec->ports) {
      if (port.direction != Direction::watch) continue;
      for (const std::size_t watched : block.queues(port.name)) {
        const QueueNode& queue = graph.queues[watched];
        boost::add_edge(queue.producer, i, {fmt::format("[label=\"{}\", style=dashed]", queue.name)},
                        drawing);
      }
    }
  }
  return drawing;
}

}  // namespace

std::string to_dot(const Graph& graph) {
  const Drawing drawing = drawing_of(graph);
  const auto write_attributes = [&](std::ostream& out, const auto& item) { out << drawing[item].text; };
  std::ostringstream text;
  boost::write_graphviz(text, drawing, write_attributes, write_attributes, [&](std::ostream& out) {
    out << "label=\"" << graph.name << "\";\nnode [shape=box];\nedge [fontsize=10];\n" << dot_scopes(graph);
  });
  return text.str();
}

}  // namespace gfsim
