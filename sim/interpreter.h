// Evaluates an Expression with no compiler.
#pragma once

#include "sim/expression.h"

namespace gfsim {

class Interpreter {
 public:
  // The expression is frozen. What depends on constants alone is worked out here, once.
  Interpreter(const Expression& expression, const Word* constants);
  void operator()(const Word* token, Word* results);

 private:
  struct Read {
    Field field;
    std::uint32_t target;
  };
  struct Step {
    Op op;
    std::uint32_t a, b, c, target;
  };

  std::vector<Word> values_;
  std::vector<Read> reads_;
  std::vector<Step> steps_;
  std::vector<std::uint32_t> results_;
};

}  // namespace gfsim
