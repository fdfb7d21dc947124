// Evaluates an Expression with no compiler.
#pragma once

#include <algorithm>
#include <span>

#include "sim/payload/expression.h"

namespace gfsim {

class Interpreter {
 public:
  // The expression is frozen. What depends on constants alone is worked out here, once. For `rewrite`,
  // `targets` has the offset and the width of a field for each result.
  Interpreter(const Expression& expression, const Word* constants,
              std::span<const std::uint64_t> targets = {});

  void operator()(const Word* token, Word* results) {
    evaluate(token);
    for (const std::uint32_t result : results_) *results++ = values_[result];
  }

  // Clears so many of the token's words, and then sets the targets.
  void rewrite(Word* token, std::size_t cleared_words) {
    const Word* values = evaluate(token);
    if (cleared_words > 0) token[0] = 0;
    if (cleared_words > 1) std::fill_n(token, cleared_words, 0);
    for (const Bits& write : writes_)
      token[write.word] ^= (token[write.word] ^ values[write.value] << write.shift) & write.mask;
  }

 private:
  // A field of the token, and the value that is read from it or written to it.
  struct Bits {
    Word mask;  // in place
    std::uint32_t word, shift, value;
  };
  struct Step {
    Op op;
    std::uint32_t a, b, c, target;
  };

  static Bits bits_of(std::uint64_t offset, std::uint64_t width, std::uint32_t value);
  void add_step(Step step, bool b_is_constant);

  const Word* evaluate(const Word* token) {
    Word* values = values_.data();
    for (const Bits& read : reads_) values[read.value] = (token[read.word] & read.mask) >> read.shift;
    for (const Step& step : steps_) {
      if (step.op < Op::add || step.op > Op::select) __builtin_unreachable();
      values[step.target] =
          apply(step.op, values[step.a], values[step.b], step.op == Op::select ? values[step.c] : 0);
    }
    return values;
  }

  std::vector<Word> values_;
  std::vector<Bits> reads_, writes_;
  std::vector<Step> steps_;
  std::vector<std::uint32_t> results_;
};

}  // namespace gfsim
