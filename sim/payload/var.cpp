#include "sim/payload/var.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <tuple>
#include <unordered_map>

#include "support/error.h"

namespace gfsim {

struct Var::Node {
  Op op = Op::literal;
  Word value = 0;
  std::string name;
  std::array<std::shared_ptr<const Node>, 3> args;
  std::optional<Range> range;
  std::size_t depth = 0;
};

class Var::Flattener {
 public:
  Flattener(Constants& constants, ConstantRanges* ranges) : constants_(constants), ranges_(ranges) {}

  std::uint32_t place(const Node& node) {
    if (const auto seen = by_address_.find(&node); seen != by_address_.end()) return seen->second;
    Expression::Node flat{
        .op = node.op, .value = node.op == Op::constant ? 0 : node.value, .name = node.name};
    for (std::size_t i = 0; i < arity(node.op); ++i) flat.args[i] = place(*node.args[i]);
    if (node.op == Op::constant) define(node);
    const auto [known, is_new] = by_content_.try_emplace({flat.op, flat.args, flat.value, flat.name},
                                                         static_cast<std::uint32_t>(expression.nodes.size()));
    if (is_new) expression.nodes.push_back(std::move(flat));
    return by_address_[&node] = known->second;
  }

  Expression expression;

 private:
  void define(const Node& constant) {
    const Word value = constants_.try_emplace(constant.name, constant.value).first->second;
    if (value != constant.value) {
      throw Error(fmt::format("constant {} is both {} and {}; give the two different names", constant.name,
                              value, constant.value));
    }
    if (constant.range && ranges_ != nullptr &&
        ranges_->try_emplace(constant.name, *constant.range).first->second != *constant.range) {
      throw Error(fmt::format("constant {} has two ranges; give it one", constant.name));
    }
  }

  Constants& constants_;
  ConstantRanges* ranges_;
  std::unordered_map<const Node*, std::uint32_t> by_address_;
  std::map<std::tuple<Op, std::array<std::uint32_t, 3>, Word, std::string>, std::uint32_t> by_content_;
};

Var::Var(Node&& node) : node_(std::make_shared<const Node>(std::move(node))) {}

Var::Var(Word literal) : Var(Node{.value = literal}) {}

Var Var::field(std::string name, std::size_t element) {
  return Var(Node{.op = Op::field, .value = element, .name = std::move(name)});
}

Var Var::constant(std::string name, Word value) {
  return Var(Node{.op = Op::constant, .value = value, .name = std::move(name)});
}

Var Var::constant(std::string name, Word value, Word min, Word max) {
  return Var(Node{.op = Op::constant, .value = value, .name = std::move(name), .range = Range{min, max}});
}

Var Var::of(Op op, const Var& a, const Var& b, const Var& c) {
  const bool a_known = a.node_->op == Op::literal;
  if (op == Op::select && a_known) return a.node_->value != 0 ? b : c;
  if (a_known && b.node_->op == Op::literal) return apply(op, a.node_->value, b.node_->value);
  // Flattening and freeing go down a chain by recursion.
  constexpr std::size_t max_depth = 8192;
  const std::size_t depth = 1 + std::max({a.node_->depth, b.node_->depth, c.node_->depth});
  if (depth > max_depth)
    throw Error(fmt::format("an expression chains more than {} operations; split it", max_depth));
  return Var(Node{.op = op, .args = {a.node_, b.node_, c.node_}, .depth = depth});
}

Expression Var::flatten(const std::vector<Var>& results, Constants& constants, ConstantRanges* ranges) {
  Flattener flattener(constants, ranges);
  for (const Var& result : results) flattener.expression.results.push_back(flattener.place(*result.node_));
  return std::move(flattener.expression);
}

}  // namespace gfsim
