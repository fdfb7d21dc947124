#include "backends/rtl/verilog/expression.h"

#include <fmt/format.h>

#include "backends/rtl/verilog/modules.h"
#include "backends/rtl/verilog/names.h"
#include "backends/rtl/verilog/payloads.h"

namespace gfsim::rtl {
namespace {

// The meaning of `apply`, over the names of earlier nodes. Verilog leaves division by 0 undefined.
constexpr std::string_view verilog_of(Op op) {
  switch (op) {
    case Op::add:
      return "n{0} + n{1}";
    case Op::subtract:
      return "n{0} - n{1}";
    case Op::multiply:
      return "n{0} * n{1}";
    case Op::divide:
      return "n{1} == 0 ? 64'd0 : n{0} / n{1}";
    case Op::remainder:
      return "n{1} == 0 ? n{0} : n{0} % n{1}";
    case Op::bit_and:
      return "n{0} & n{1}";
    case Op::bit_or:
      return "n{0} | n{1}";
    case Op::bit_xor:
      return "n{0} ^ n{1}";
    case Op::shift_left:
      return "n{1} < 64 ? n{0} << n{1}[5:0] : 64'd0";
    case Op::shift_right:
      return "n{1} < 64 ? n{0} >> n{1}[5:0] : 64'd0";
    case Op::equal:
      return "64'(n{0} == n{1})";
    case Op::less:
      return "64'(n{0} < n{1})";
    default:
      return "n{0} != 0 ? n{1} : n{2}";
  }
}

std::vector<bool> nodes_in_use(const Expression& expression) {
  std::vector<bool> used(expression.nodes.size());
  for (const std::uint32_t result : expression.results) used[result] = true;
  for (std::size_t i = used.size(); i-- > 0;) {
    const Expression::Node& node = expression.nodes[i];
    for (std::size_t arg = 0; used[i] && arg < arity(node.op); ++arg) used[node.args[arg]] = true;
  }
  return used;
}

class ExpressionWriter {
 public:
  ExpressionWriter(const Expression& expression, const Layout& layout) : layout_(layout) {
    const std::vector<bool> used = nodes_in_use(expression);
    for (std::size_t i = 0; i < used.size(); ++i) {
      if (!used[i]) continue;
      variables += fmt::format("    logic [63:0] n{};\n", i);
      statements += fmt::format("    n{} = {};\n", i, value_of(expression.nodes[i], i));
    }
    for (std::size_t i = 0; i < expression.results.size(); ++i)
      statements += fmt::format("    evaluate[{}+:64] = n{};\n", 64 * i, expression.results[i]);
  }

  std::string ports, inputs, arguments, variables, statements;
  ByName<std::string> constant_ports;

 private:
  std::string value_of(const Expression::Node& node, std::size_t index) {
    if (node.op == Op::literal) return fmt::format("64'd{}", node.value);
    if (node.op == Op::constant) return port_of(node.name);
    if (node.op != Op::field)
      return fmt::format(fmt::runtime(verilog_of(node.op)), node.args[0], node.args[1], node.args[2]);
    const std::string input = names_.claim(fmt::format("{}_n{}", node.name, index));
    const char* comma = inputs.empty() ? "" : ",";
    inputs += fmt::format("{}\n      input logic [{}:0] {}", comma, node.field.width - 1, input);
    arguments += fmt::format("{}\n        token.{}", comma, member_of(layout_.at(node.name), node.value));
    return "64'(" + input + ")";
  }

  std::string port_of(const std::string& constant) {
    std::string& port = constant_ports[constant];
    if (port.empty()) {
      port = names_.claim(constant + "_c");
      ports += fmt::format("    input logic [63:0] {},\n", port);
    }
    return port;
  }

  const Layout& layout_;
  Names names_;
};

}  // namespace

ExpressionModule expression_module(const std::string& module, const Expression& expression,
                                   const Layout& layout, const std::string& type) {
  const ExpressionWriter writer(expression, layout);
  const std::string text = fmt::format(
      R"({0}module {1} (
{2}    input logic valid_i,
    input logic [{3}-1:0] token_i,
    output logic [{4}-1:0] results_o
);
  function automatic logic [{4}-1:0] evaluate({5});
{6}{7}  endfunction

  {8} token;
  logic unused_fields;
  assign token = token_i;
  assign unused_fields = ^token;
  always_comb begin
    results_o = 0;
    if (valid_i) results_o = evaluate({9});
  end
endmodule
)",
      generated_banner, module, writer.ports, wire_bits(layout.bits()), 64 * expression.results.size(),
      writer.inputs, writer.variables, writer.statements, type, writer.arguments);
  return {{module + ".sv", text}, writer.constant_ports};
}

}  // namespace gfsim::rtl
