#include <fmt/format.h>

#include "sim/freeze/freeze_steps.h"
#include "support/error.h"

namespace gfsim::freezing {
namespace {

// The constants that divide, as they are or through selects, and that no comparison guards.
std::vector<std::string> divisors_in(const Expression& expression) {
  std::vector<std::string> names;
  std::vector<bool> divides(expression.nodes.size()), compared(divides);
  for (std::size_t i = divides.size(); i-- > 0;) {
    const auto& [a, b, c] = expression.nodes[i].args;
    const Op op = expression.nodes[i].op;
    if (op == Op::divide || op == Op::remainder) divides[b] = true;
    if (op == Op::select && divides[i]) divides[b] = divides[c] = true;
    if (op == Op::select) compared[a] = true;
    if (op == Op::equal || op == Op::less) compared[a] = compared[b] = true;
    if (op == Op::constant && divides[i] && !compared[i]) names.push_back(expression.nodes[i].name);
  }
  return names;
}

}  // namespace

ConstantRanges constant_ranges(const Graph& graph) {
  ConstantRanges ranges;
  for (const auto& constant : graph.constants) ranges[constant.first];
  for (const BlockNode& block : graph.blocks) {
    for (const ParamSpec& param : block.spec->params) {
      if (param.kind == ParamKind::constant)
        ranges[fmt::format("{}.{}", block.path, param.name)] = {param.min, param.max};
      if (param.kind != ParamKind::expression) continue;
      for (const std::string& name : divisors_in(BlockView(graph, block).expression(param.name)))
        ranges[name].min = 1;
    }
  }
  for (const auto& [name, range] : graph.ranges) {
    if (!ranges.contains(name))
      throw Error(fmt::format("'{}' has a range, but is no constant of the graph", name));
    ranges[name] = range;
  }
  return ranges;
}

void check_constants(const Graph& graph) {
  for (const auto& [name, range] : constant_ranges(graph)) {
    const Word value = graph.constants.at(name);
    if (value >= range.min && value <= range.max) continue;
    throw Error(graph.ranges.contains(name)
                    ? fmt::format("constant {} is {}; make it {} to {}", name, value, range.min, range.max)
                    : fmt::format("constant {} is 0, and divides; make it 1 or more", name));
  }
}

}  // namespace gfsim::freezing
