#pragma once

#include "sim/stream.h"

namespace gfsim {

const BlockSpec& queue_spec();

struct QueueOptions {
  std::string name;
  std::uint64_t depth = 2;
  std::uint64_t latency = 1;
  std::optional<std::uint64_t> rate;  // by default that of the input, or the depth if that is less
  bool refill = false;
};

template <class T>
Stream<T> queue(const System& system, const Stream<T>& in, const QueueOptions& options = {}) {
  const std::uint64_t rate = options.rate.value_or(std::min(in.shape().rate, options.depth));
  BlockBuilder block = system.add(queue_spec(), options.name);
  block.input("in", in).set("depth", options.depth).set("latency", options.latency).set("rate", rate);
  return in.like(block.output("out", in.layout(), rate))
      .via({options.depth, options.latency, rate, options.refill});
}

}  // namespace gfsim
