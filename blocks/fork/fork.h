#pragma once

#include "sim/stream.h"

namespace gfsim {

const BlockSpec& fork_spec();

inline constexpr std::size_t max_fork_outputs = 64;

struct ForkOptions {
  std::string name;
  std::size_t outputs = 2;
};

template <class T>
Streams<T> fork(const System& system, const Stream<T>& in, const ForkOptions& options = {}) {
  BlockBuilder block = system.add(fork_spec(), options.name);
  block.input("in", in);
  Streams<T> copies;
  while (copies.size() < options.outputs && copies.size() <= max_fork_outputs) {
    copies.push_back(in.like(block.output("out", in.layout(), in.shape().rate)));
  }
  return copies;
}

}  // namespace gfsim
