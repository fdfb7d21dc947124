// Arithmetic. What is computed from a value that nobody gave is unknown too, which is an error only once it
// decides something.
#include <cmath>

#include "traces/assembly/run/core.h"

namespace gfsim::pto::assembly {
namespace {

template <class Number>
bool compares(Number a, Number b, std::int64_t outcomes) {
  return ((a < b ? is_less : a > b ? is_greater : a == b ? is_equal : is_unordered) & outcomes) != 0;
}

// The quotient or the remainder. The divisor is not zero.
std::uint64_t signed_division(Code code, std::int64_t a, std::int64_t b) {
  if (b == -1) return code == Code::remainder ? 0 : 0 - static_cast<std::uint64_t>(a);
  const std::int64_t quotient = a / b, rest = a % b;
  if (code == Code::remainder) return static_cast<std::uint64_t>(rest);
  const bool is_negative = (a < 0) != (b < 0);
  const int rounding = rest == 0                                  ? 0
                       : code == Code::divide_up && !is_negative  ? 1
                       : code == Code::divide_down && is_negative ? -1
                                                                  : 0;
  return static_cast<std::uint64_t>(quotient + rounding);
}

}  // namespace

Word Core::unknown_result(const Instruction& instruction, std::string_view expects) const {
  Word result{0, Kind::unknown, instruction.dtype};
  for (const Slot slot : instruction.operands) {
    const Word& word = slots_[slot];
    if (word.kind == Kind::unknown) {
      result.bits |= word.bits;
    } else if (word.kind != (expects == "a float" ? Kind::real : Kind::integer)) {
      fail_expecting(word, expects, "");
    }
  }
  return result;
}

Word Core::compute_integer(const Instruction& instruction) const {
  const Word &x = operand(0), &y = operand(1);
  const Code code = instruction.code;
  if (code >= Code::divide && y.kind == Kind::integer && y.bits == 0) fail("division by zero");
  if (x.kind != Kind::integer || y.kind != Kind::integer) return unknown_result(instruction, "an integer");
  const auto a = static_cast<std::uint64_t>(x.bits), b = static_cast<std::uint64_t>(y.bits);
  const auto bits = [&]() -> std::uint64_t {
    switch (code) {
      using enum Code;
      case add:
        return a + b;
      case subtract:
        return a - b;
      case multiply:
        return a * b;
      case bit_and:
        return a & b;
      case bit_or:
        return a | b;
      case bit_xor:
        return a ^ b;
      case shift_left:
        return b < 64 ? a << b : 0;
      case shift_right:
        return static_cast<std::uint64_t>(x.bits >> std::min<std::uint64_t>(b, 63));
      case shift_right_unsigned:
        return b < 64 ? unsigned_bits(x) >> b : 0;
      case min:
        return x.bits < y.bits ? a : b;
      case max:
        return x.bits > y.bits ? a : b;
      case min_unsigned:
        return std::min(unsigned_bits(x), unsigned_bits(y));
      case max_unsigned:
        return std::max(unsigned_bits(x), unsigned_bits(y));
      case compare:
        return compares(x.bits, y.bits, instruction.immediate);
      case compare_unsigned:
        return compares(unsigned_bits(x), unsigned_bits(y), instruction.immediate);
      case divide_unsigned:
        return unsigned_bits(x) / unsigned_bits(y);
      case remainder_unsigned:
        return unsigned_bits(x) % unsigned_bits(y);
      case divide_up_unsigned:
        return a == 0 ? 0 : (unsigned_bits(x) - 1) / unsigned_bits(y) + 1;
      default:
        return signed_division(code, x.bits, y.bits);
    }
  };
  return make_integer(bits(), instruction.dtype);
}

Word Core::compute_real(const Instruction& instruction) const {
  const Word &x = operand(0), &y = slots_[instruction.operands.back()];
  if (x.kind != Kind::real || y.kind != Kind::real) return unknown_result(instruction, "a float");
  const double a = x.real(), b = y.real();
  const DType dtype = instruction.dtype;
  switch (instruction.code) {
    using enum Code;
    case negate:
      return make_real(-a, dtype);
    case add_reals:
      return make_real(a + b, dtype);
    case subtract_reals:
      return make_real(a - b, dtype);
    case multiply_reals:
      return make_real(a * b, dtype);
    case divide_reals:
      return make_real(a / b, dtype);
    case min_real:
      return make_real(a < b || std::isnan(a) ? a : b, dtype);
    case max_real:
      return make_real(a > b || std::isnan(a) ? a : b, dtype);
    default:
      return make_integer(compares(a, b, instruction.immediate), dtype);
  }
}

Word Core::cast(const Instruction& instruction) const {
  Word word = operand(0);
  if (word.kind == Kind::unknown) return {word.bits, Kind::unknown, instruction.dtype};
  if (word.kind == Kind::integer && instruction.code == Code::zero_extend) {
    word = make_integer(unsigned_bits(word), DType::uint64);
  } else if (word.kind == Kind::integer && word.dtype == DType::boolean) {
    word.bits = -word.bits;
  } else if (!word.is_scalar()) {
    word = make_integer(address_in(operand(0)), DType::int64);
  }
  const std::optional<Word> result = converted(word, instruction.dtype);
  if (!result) fail("no integer can hold " + scalar_text(word));
  return *result;
}

Word Core::launch_value(Code code, DType dtype) const {
  std::uint64_t value = unit_ == Unit::vector1;
  if (code == Code::block_index) value = session_.block;
  if (code == Code::block_count) value = session_.program.blocks;
  if (code == Code::subblock_count) value = kind() == CoreKind::vector ? kernel_.subblocks : 1;
  return make_integer(value, is_real(dtype) ? DType::int64 : dtype);
}

}  // namespace gfsim::pto::assembly
