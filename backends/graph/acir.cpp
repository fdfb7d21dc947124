#include <fmt/format.h>
#include <fmt/ranges.h>

#include "backends/graph/file.h"
#include "sim/graph_json.h"

namespace gfsim {
namespace {

// Every name in a frozen graph is made of identifiers, so none needs escaping.
class AcirWriter {
 public:
  explicit AcirWriter(const Graph& graph) : graph_(graph) {
    ByName<std::size_t> uses;
    for (const Layout& layout : graph.layouts) {
      const std::size_t use = ++uses[layout.name()];
      structs_.push_back(use == 1 ? layout.name() : fmt::format("{}.{}", layout.name(), use));
    }
  }

  std::string module() const {
    Items structs, constants;
    for (std::size_t i = 0; i < structs_.size(); ++i)
      structs.push_back(
          fmt::format("\n    \"{}\" = [{}]", structs_[i], listed(fields_of(graph_.layouts[i]))));
    for (const auto& [name, value] : graph_.constants)
      constants.push_back(fmt::format("\n    \"{}\" = {} : ui64", name, value));
    std::string text = fmt::format(
        "module @{} attributes {{\n  ac.fingerprint = \"{}\",\n  ac.structs = {{{}}},\n  ac.constants = "
        "{{{}}}\n}} {{\n",
        graph_.name, fingerprint(graph_), fmt::join(structs, ","), fmt::join(constants, ","));
    for (const BlockNode& node : graph_.blocks) text += operation({graph_, node});
    return text + "}\n";
  }

 private:
  using Items = std::vector<std::string>;

  // The operands, or the results, of one operation.
  struct Side {
    Items values, types, groups, sizes, shapes;
  };

  static std::string listed(const Items& items) { return fmt::format("{}", fmt::join(items, ", ")); }

  static Items fields_of(const Layout& layout) {
    Items fields;
    for (const NamedField& field : layout.fields()) {
      const std::string element = fmt::format("{}i{}", field.is_signed ? 's' : 'u', field.width);
      fields.push_back(fmt::format(
          R"({{name = "{}", type = {}, offset = {}}})", field.name,
          field.count == 1 ? element : fmt::format("vector<{}x{}>", field.count, element), field.offset));
    }
    return fields;
  }

  std::string payload_of(std::size_t queue) const {
    return fmt::format("!ac.struct<@{}>", structs_[graph_.queues[queue].layout]);
  }

  Side side_of(const BlockView& block, bool outputs) const {
    Side side;
    for (const PortSpec& port : block.node.spec->ports) {
      if ((port.direction == Direction::out) != outputs) continue;
      side.groups.push_back(fmt::format("\"{}\"", port.name));
      side.sizes.push_back(std::to_string(block.queues(port.name).size()));
      for (const std::size_t index : block.queues(port.name)) {
        const QueueNode& queue = graph_.queues[index];
        side.values.push_back("%" + queue.name);
        side.types.push_back(fmt::format("!ac.queue<{}>", payload_of(index)));
        side.shapes.push_back(fmt::format(
            R"({{name = "{}", depth = {}, latency = {}, rate = {}, refill = {}, period = {}}})", queue.name,
            queue.shape.depth, queue.shape.latency, queue.shape.rate, queue.shape.refill, queue.period));
      }
    }
    return side;
  }

  // Empty for what is no attribute.
  static std::string value_of(const BlockView& block, const ParamSpec& param) {
    switch (param.kind) {
      case ParamKind::structural:
        return fmt::format("{} : ui64", block.number(param.name));
      case ParamKind::constant:
        return fmt::format("#ac.constant<\"{}.{}\">", block.node.path, param.name);
      case ParamKind::policy:
        return fmt::format("#ac.policy<{}>", block.text(param.name));
      case ParamKind::field:
        return block.text(param.name).empty() ? "" : fmt::format("#ac.field<{}>", block.text(param.name));
      case ParamKind::list:
        return fmt::format("[{}]", fmt::join(block.list(param.name), ", "));
      default:
        return "";
    }
  }

  std::string region(const BlockView& block, const ParamSpec& param) const {
    constexpr std::string_view word = "!ac.var<i64>";
    const Expression& expression = block.expression(param.name);
    const std::string token = fmt::format("!ac.var<{}>", payload_of(block.queues(param.port).at(0)));
    const auto value = [](std::size_t node) { return fmt::format("%{}", node + 1); };
    std::string text = fmt::format("{{\n  ^bb0(%0: {}):\n", token);
    for (std::size_t i = 0; i < expression.nodes.size(); ++i) {
      const Expression::Node& node = expression.nodes[i];
      Items operands, types(arity(node.op), std::string(word));
      for (std::size_t arg = 0; arg < arity(node.op); ++arg) operands.push_back(value(node.args[arg]));
      std::string attributes;
      if (node.op == Op::literal) attributes = fmt::format(" {{value = {} : ui64}}", node.value);
      if (node.op == Op::constant) attributes = fmt::format(" {{name = \"{}\"}}", node.name);
      if (node.op == Op::field) {
        attributes = fmt::format(" {{field = #ac.field<{}>, element = {}}}", node.name, node.value);
        operands = {"%0"};
        types = {token};
      }
      text += fmt::format("    {} = \"ac.var.{}\"({}){} : ({}) -> {}\n", value(i),
                          op_names[static_cast<std::size_t>(node.op)], listed(operands), attributes,
                          listed(types), word);
    }
    Items results;
    for (const std::uint32_t result : expression.results) results.push_back(value(result));
    return text + fmt::format("    \"ac.var.yield\"({}) {{parameter = \"{}\"}} : ({}) -> ()\n  }}",
                              listed(results), param.name, listed(Items(results.size(), std::string(word))));
  }

  std::string operation(const BlockView& block) const {
    const BlockSpec& spec = *block.node.spec;
    const Side in = side_of(block, false), out = side_of(block, true);
    Items regions;
    Items attributes{fmt::format("path = \"{}\", version = {}, period = {}", block.node.path, spec.version,
                                 block.node.period)};
    for (const ParamSpec& param : spec.params) {
      if (param.kind == ParamKind::expression && !block.expression(param.name).results.empty())
        regions.push_back(region(block, param));
      if (const std::string value = value_of(block, param); !value.empty())
        attributes.push_back(fmt::format("{} = {}", param.name, value));
    }
    for (const auto& [name, side] : {std::pair("operand", &in), std::pair("result", &out)}) {
      if (side->groups.empty()) continue;
      attributes.push_back(fmt::format("{0}_groups = [{1}], {0}_segment_sizes = array<i32: {2}>", name,
                                       listed(side->groups), listed(side->sizes)));
    }
    if (!out.shapes.empty()) attributes.push_back(fmt::format("queues = [{}]", listed(out.shapes)));
    return fmt::format("  {}\"ac.{}\"({}){} {{{}}} : ({}) -> ({})\n",
                       out.values.empty() ? "" : listed(out.values) + " = ", spec.kind, listed(in.values),
                       regions.empty() ? "" : " (" + listed(regions) + ")", listed(attributes),
                       listed(in.types), listed(out.types));
  }

  const Graph& graph_;
  Items structs_;  // a name of its own for each payload
};

}  // namespace

std::string to_acir(const Graph& graph) { return AcirWriter(graph).module(); }

}  // namespace gfsim
