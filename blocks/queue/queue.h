#pragma once

#include "sim/builder/stream.h"

namespace gfsim {

const BlockSpec& queue_spec();

struct QueueOptions {
  std::string name;
  std::optional<std::uint64_t> depth;  // by default enough for the rate
  std::uint64_t latency = 1;
  std::optional<std::uint64_t> rate;  // by default that of the input, or the depth if that is less
  bool refill = false;
};

template <class T>
Stream<T> queue(const System& system, const Stream<T>& in, const QueueOptions& options = {}) {
  BlockBuilder block = system.add(queue_spec(), options.name);
  block.input("in", in).set_if_given("depth", options.depth).set("latency", options.latency);
  const Wire out = block.set_if_given("rate", options.rate).build().one();
  return in.like(out).via({.depth = out.shape().depth, .refill = options.refill});
}

}  // namespace gfsim
