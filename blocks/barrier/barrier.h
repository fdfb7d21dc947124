#pragma once

#include <tuple>

#include "sim/stream.h"

namespace gfsim {

const BlockSpec& barrier_spec();

// Connects one input of a barrier, and returns its output.
template <class T>
Stream<T> through_barrier(BlockBuilder& block, const Stream<T>& in) {
  return in.like(block.input("in", in).output("out", in.layout(), in.shape().rate));
}

template <class T>
Streams<T> barrier(const System& system, const Streams<T>& inputs, std::string_view name = "") {
  BlockBuilder block = system.add(barrier_spec(), name);
  Streams<T> outputs;
  for (const Stream<T>& in : inputs) outputs.push_back(through_barrier(block, in));
  return outputs;
}

// For inputs of different types: `auto [a, b] = barrier(system, x, y);`
template <class... Ts>
std::tuple<Stream<Ts>...> barrier(const System& system, std::string_view name, const Stream<Ts>&... inputs) {
  BlockBuilder block = system.add(barrier_spec(), name);
  return {through_barrier(block, inputs)...};
}

template <class... Ts>
std::tuple<Stream<Ts>...> barrier(const System& system, const Stream<Ts>&... inputs) {
  return barrier(system, "", inputs...);
}

}  // namespace gfsim
