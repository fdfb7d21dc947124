#pragma once

#include <functional>

#include "blocks/compute/record.h"

namespace gfsim {

const BlockSpec& compute_spec();

struct ComputeOptions {
  std::string name;
  std::optional<std::uint64_t> rate;  // by default that of the input
};

namespace computing {

template <class Result>
inline constexpr bool is_record = false;
template <class T>
inline constexpr bool is_record<Record<T>> = true;

template <class Anything>
using AsVar = Var;

// Whether the function can be used. If not, the one assertion that fails says why.
template <class Function, class... Args>
consteval bool is_pure() {
  if constexpr (!std::is_class_v<Function> || !std::is_empty_v<Function>) {
    static_assert(sizeof(Function) == 0,
                  "compute takes a lambda that captures nothing: a reference, a queue or any other state "
                  "would not exist in the generated C++ or Verilog. Pass each constant after the lambda, "
                  "as Var::constant(name, value), and take it as a further parameter");
  } else if constexpr (!std::is_invocable_v<Function&, Args...>) {
    static_assert(sizeof(Function) == 0,
                  "compute calls its lambda with the token and then each constant: declare them all as auto");
  } else if constexpr (!std::is_invocable_v<const Function&, Args...>) {
    static_assert(sizeof(Function) == 0,
                  "compute takes no mutable lambda: its result may depend on the token and the constants "
                  "alone. Keep state in a table or a memory");
  } else if constexpr (!is_record<std::invoke_result_t<const Function&, Args...>>) {
    static_assert(sizeof(Function) == 0,
                  "a compute lambda returns a token, such as token.with(&Payload::field, value)");
  } else {
    return true;
  }
  return false;
}

Wire add_block(const System& system, const Wire& in, const ComputeOptions& options,
               const std::function<FieldValues()>& evaluate);
// Sets a compute's parameters and payload from what `evaluate` gives, which must be the same each time.
void set_function(BlockBuilder& block, const std::function<FieldValues()>& evaluate);

}  // namespace computing

// Applies `function(token, constants...)` to each token. It is called on symbols while the graph is built:
//   compute(system, in, [](auto token, auto gain) { return token.with(&T::level, token[&T::level] * gain); },
//           Var::constant("gain", config.gain));
template <class T, class Function, std::convertible_to<Var>... Numbers>
auto compute(const System& system, const Stream<T>& in, const ComputeOptions& options, Function function,
             const Numbers&... constants) {
  if constexpr (computing::is_pure<Function, Record<T>, computing::AsVar<Numbers>...>()) {
    std::optional<std::invoke_result_t<const Function&, Record<T>, computing::AsVar<Numbers>...>> result;
    const Wire out = computing::add_block(system, in, options, [&] {
      return result.emplace(function(Record<T>(in.payload(), {in.layout(), true}), Var(constants)...))
          .values();
    });
    return Stream(out, result->payload());
  } else {
    return in;
  }
}

template <class T, class Function, std::convertible_to<Var>... Numbers>
auto compute(const System& system, const Stream<T>& in, Function function, const Numbers&... constants) {
  return compute(system, in, ComputeOptions{}, function, constants...);
}

}  // namespace gfsim
