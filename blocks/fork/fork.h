#pragma once

#include "sim/builder/stream.h"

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
  return in.like(block.input("in", in).set_count("out", options.outputs).build()["out"]);
}

// Puts a fork on each queue that has been given to several consumers.
void fork_shared_queues(const System& system);

}  // namespace gfsim
