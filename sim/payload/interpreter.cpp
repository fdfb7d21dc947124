#include "sim/payload/interpreter.h"

namespace gfsim {

Interpreter::Interpreter(const Expression& expression, const Word* constants,
                         std::span<const std::uint64_t> targets)
    : values_(expression.nodes.size()), results_(expression.results) {
  std::vector<bool> varies(values_.size());
  for (std::uint32_t i = 0; i < varies.size(); ++i) {
    const Expression::Node& node = expression.nodes[i];
    const auto [a, b, c] = node.args;
    for (std::size_t arg = 0; arg < arity(node.op); ++arg) varies[i] = varies[i] || varies[node.args[arg]];
    if (node.op == Op::field) {
      varies[i] = true;
      reads_.push_back(bits_of(node.field.offset, node.field.width, i));
    } else if (varies[i]) {
      add_step({node.op, a, b, c, i}, !varies[b]);
    } else if (arity(node.op) > 0) {
      values_[i] = apply(node.op, values_[a], values_[b], values_[c]);
    } else {
      values_[i] = node.op == Op::constant ? constants[node.constant] : node.value;
    }
  }
  for (std::size_t i = 0; 2 * i < targets.size(); ++i)
    writes_.push_back(bits_of(targets[2 * i], targets[2 * i + 1], results_[i]));
}

Interpreter::Bits Interpreter::bits_of(std::uint64_t offset, std::uint64_t width, std::uint32_t value) {
  const auto shift = static_cast<std::uint32_t>(offset % 64);
  return {low_bits(width) << shift, static_cast<std::uint32_t>(offset / 64), shift, value};
}

// Dividing is slow, and most divisors are powers of two.
void Interpreter::add_step(Step step, bool b_is_constant) {
  const Word divisor = values_[step.b];
  if ((step.op == Op::divide || step.op == Op::remainder) && b_is_constant && std::has_single_bit(divisor)) {
    step.b = static_cast<std::uint32_t>(values_.size());
    values_.push_back(step.op == Op::divide ? lowest_bit(divisor) : divisor - 1);
    step.op = step.op == Op::divide ? Op::shift_right : Op::bit_and;
  }
  steps_.push_back(step);
}

}  // namespace gfsim
