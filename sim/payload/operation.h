// What each operation of an expression computes. Values are unsigned, 64 bits wide, and wrap around.
#pragma once

#include <array>
#include <string_view>

#include "sim/types.h"

namespace gfsim {

enum class Op : std::uint8_t {
  literal,
  constant,
  field,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,
  shift_right,
  equal,
  less,
  select
};

inline constexpr auto op_names = std::to_array<std::string_view>(
    {"literal", "constant", "field", "add", "subtract", "multiply", "divide", "remainder", "bit_and",
     "bit_or", "bit_xor", "shift_left", "shift_right", "equal", "less", "select"});

constexpr std::size_t arity(Op op) {
  if (op <= Op::field) return 0;
  return op == Op::select ? 3 : 2;
}

// Dividing by 0 gives 0 and leaves the dividend as remainder. Shifting by 64 or more gives 0.
[[gnu::always_inline]] constexpr Word apply(Op op, Word a, Word b, Word c = 0) {
  switch (op) {
    case Op::add:
      return a + b;
    case Op::subtract:
      return a - b;
    case Op::multiply:
      return a * b;
    case Op::divide:
      return b == 0 ? 0 : a / b;
    case Op::remainder:
      return b == 0 ? a : a % b;
    case Op::bit_and:
      return a & b;
    case Op::bit_or:
      return a | b;
    case Op::bit_xor:
      return a ^ b;
    case Op::shift_left:
      return b < 64 ? a << b : 0;
    case Op::shift_right:
      return b < 64 ? a >> b : 0;
    case Op::equal:
      return a == b ? 1 : 0;
    case Op::less:
      return a < b ? 1 : 0;
    case Op::select:
      return a != 0 ? b : c;
    default:
      return 0;
  }
}

}  // namespace gfsim
