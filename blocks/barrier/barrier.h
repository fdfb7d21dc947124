#pragma once

#include <tuple>

#include "sim/builder/stream.h"

namespace gfsim {

const BlockSpec& barrier_spec();

template <class T>
Streams<T> barrier(const System& system, const Streams<T>& inputs, std::string_view name = "") {
  const BlockOutputs outputs = system.add(barrier_spec(), name).inputs("in", inputs).build();
  return inputs.front().like(outputs["out"]);
}

// For inputs of different types: `auto [a, b] = barrier(system, x, y);`
template <class... Ts>
std::tuple<Stream<Ts>...> barrier(const System& system, std::string_view name, const Stream<Ts>&... inputs) {
  const BlockOutputs outputs = system.add(barrier_spec(), name).inputs("in", Wires{inputs...}).build();
  auto next = outputs["out"].begin();
  return {inputs.like(*next++)...};
}

template <class... Ts>
std::tuple<Stream<Ts>...> barrier(const System& system, const Stream<Ts>&... inputs) {
  return barrier(system, "", inputs...);
}

}  // namespace gfsim
