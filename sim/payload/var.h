// Symbolic values. A generic function that is called on them leaves an Expression.
#pragma once

#include <concepts>
#include <map>
#include <memory>
#include <type_traits>

#include "sim/payload/expression.h"

namespace gfsim {

using Constants = std::map<std::string, Word, std::less<>>;

class Var {
 public:
  Var() : Var(Word{0}) {}
  Var(Word literal);  // implicit, so that plain numbers mix in
  template <class Enum>
    requires std::is_enum_v<Enum>
  Var(Enum literal) : Var(static_cast<Word>(literal)) {}

  static Var field(std::string name, std::size_t element = 0);
  // An instance constant: changing its value needs no new build.
  static Var constant(std::string name, Word value);
  // One that `--set` and graph files may only give values from `min` to `max`.
  static Var constant(std::string name, Word value, Word min, Word max);
  static Var of(Op op, const Var& a, const Var& b, const Var& c = {});

  // Each distinct computation appears once. The constants that are used are added to `constants`.
  static Expression flatten(const std::vector<Var>& results, Constants& constants,
                            ConstantRanges* ranges = nullptr);

  template <class Never = void>
  explicit operator bool() const {
    static_assert(!std::is_void_v<Never>,
                  "a Var has no value until the machine runs, so `if`, `?:` and loops cannot test it; "
                  "use select(condition, yes, no)");
    return false;
  }

  friend Var operator+(const Var& a, const Var& b) { return of(Op::add, a, b); }
  friend Var operator-(const Var& a, const Var& b) { return of(Op::subtract, a, b); }
  friend Var operator*(const Var& a, const Var& b) { return of(Op::multiply, a, b); }
  friend Var operator/(const Var& a, const Var& b) { return of(Op::divide, a, b); }
  friend Var operator%(const Var& a, const Var& b) { return of(Op::remainder, a, b); }
  friend Var operator&(const Var& a, const Var& b) { return of(Op::bit_and, a, b); }
  friend Var operator|(const Var& a, const Var& b) { return of(Op::bit_or, a, b); }
  friend Var operator^(const Var& a, const Var& b) { return of(Op::bit_xor, a, b); }
  friend Var operator<<(const Var& a, const Var& b) { return of(Op::shift_left, a, b); }
  friend Var operator>>(const Var& a, const Var& b) { return of(Op::shift_right, a, b); }
  friend Var operator==(const Var& a, const Var& b) { return of(Op::equal, a, b); }
  friend Var operator<(const Var& a, const Var& b) { return of(Op::less, a, b); }
  friend Var operator!(const Var& a) { return of(Op::equal, a, Var()); }
  friend Var operator~(const Var& a) { return a ^ ~Word{0}; }
  friend Var operator!=(const Var& a, const Var& b) { return !of(Op::equal, a, b); }
  friend Var operator>(const Var& a, const Var& b) { return b < a; }
  friend Var operator<=(const Var& a, const Var& b) { return !(b < a); }
  friend Var operator>=(const Var& a, const Var& b) { return !(a < b); }
  friend Var operator&&(const Var& a, const Var& b) { return !((!a) | (!b)); }
  friend Var operator||(const Var& a, const Var& b) { return !!(a | b); }
  friend Var select(const Var& condition, const Var& yes, const Var& no) {
    return of(Op::select, condition, yes, no);
  }

 private:
  struct Node;
  class Flattener;
  explicit Var(Node&& node);

  std::shared_ptr<const Node> node_;
};

// These work on plain values and on Vars alike.
constexpr Word select(Word condition, Word yes, Word no) { return apply(Op::select, condition, yes, no); }
auto larger(const auto& a, const auto& b) { return select(a < b, b, a); }
auto smaller(const auto& a, const auto& b) { return select(a < b, a, b); }
auto ceil_div(const auto& a, const auto& b) { return (a + b - Word{1}) / b; }

}  // namespace gfsim
