#include "sim/interpreter.h"

namespace gfsim {

Interpreter::Interpreter(const Expression& expression, const Word* constants)
    : values_(expression.nodes.size()), results_(expression.results) {
  std::vector<bool> varies(values_.size());
  for (std::uint32_t i = 0; i < values_.size(); ++i) {
    const Expression::Node& node = expression.nodes[i];
    const auto [a, b, c] = node.args;
    for (std::size_t arg = 0; arg < arity(node.op); ++arg) varies[i] = varies[i] || varies[node.args[arg]];
    if (node.op == Op::field) {
      varies[i] = true;
      reads_.push_back({node.field, i});
    } else if (varies[i]) {
      steps_.push_back({node.op, a, b, c, i});
    } else if (arity(node.op) > 0) {
      values_[i] = apply(node.op, values_[a], values_[b], values_[c]);
    } else {
      values_[i] = node.op == Op::constant ? constants[node.constant] : node.value;
    }
  }
}

void Interpreter::operator()(const Word* token, Word* results) {
  Word* values = values_.data();
  for (const Read& read : reads_) values[read.target] = read.field.get(token);
  for (const Step& step : steps_) {
    values[step.target] = apply(step.op, values[step.a], values[step.b], values[step.c]);
  }
  for (const std::uint32_t result : results_) *results++ = values[result];
}

}  // namespace gfsim
