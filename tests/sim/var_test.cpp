#include "sim/payload/var.h"

#include "sim/payload/interpreter.h"
#include "tests/harness/catch.h"

namespace gfsim::test {
namespace {

// The token is two words, x and y, and the one constant is 7.
Word interpret(const Var& result, Word x, Word y) {
  Constants constants;
  Expression expression = Var::flatten({result}, constants);
  for (Expression::Node& node : expression.nodes) node.field = {node.name == "y" ? 64U : 0U, 64, 1, 64};
  const std::array<Word, 2> token{x, y};
  const Word seven = 7;
  Word value = 0;
  Interpreter(expression, &seven)(token.data(), &value);
  return value;
}

}  // namespace

TEST_CASE("a generic function gives the same on Vars as on plain values") {
  const auto function = [](const auto& x, const auto& y, const auto& k) {
    return select(x >= y && x != k, ceil_div(x - y, k) * 3, (~x ^ y >> 2) % (k + k)) + larger(x, y) -
           (smaller(x, k) << 3) + (x <= k || !y) + ((x | y) & 12);
  };
  const Var symbolic = function(Var::field("x"), Var::field("y"), Var::constant("k", 7));
  for (const Word x : {Word{0}, Word{7}, Word{8}, Word{1000}, never}) {
    for (const Word y : {Word{0}, Word{7}, Word{999}, never})
      CHECK(interpret(symbolic, x, y) == function(x, y, Word{7}));
  }
}

TEST_CASE("division by zero and long shifts are defined") {
  const Var x = Var::field("x"), y = Var::field("y");
  CHECK(interpret(x / y, 5, 0) == 0);
  CHECK(interpret(x % y, 5, 0) == 5);
  CHECK(interpret(x << y, 5, 64) == 0);
  CHECK(interpret(x >> y, never, 70) == 0);
}

TEST_CASE("a computation that is written twice is kept once") {
  Constants constants;
  const Var sum = (Var::field("x") + 1) * (Var::field("x") + (Var(3) - 2));
  CHECK(Var::flatten({sum}, constants).nodes.size() == 4);
}

TEST_CASE("a constant cannot have two values") {
  Constants constants;
  CHECK_THROWS_WITH(Var::flatten({Var::constant("k", 1) + Var::constant("k", 2)}, constants),
                    has("constant k is both"));
}

}  // namespace gfsim::test
