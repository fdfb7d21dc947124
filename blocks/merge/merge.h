#pragma once

#include "sim/stream.h"

namespace gfsim {

const BlockSpec& merge_spec();

enum class Arbitration : std::uint8_t { round_robin, priority };

struct MergeOptions {
  std::string name;
  Arbitration policy = Arbitration::round_robin;
  std::optional<std::uint64_t> rate;  // by default that of the inputs
};

// For blocks that arbitrate: their `policy` parameter, and a way to set it and connect the inputs.
ParamSpec arbitration_param();

template <class T>
void connect_rivals(BlockBuilder& block, const Streams<T>& inputs, Arbitration policy) {
  if (inputs.empty()) block.refuse("it has no input; give it at least one");
  for (const Stream<T>& input : inputs) block.input("in", input);
  block.set("policy", std::string(arbitration_param().choices.at(static_cast<std::size_t>(policy))));
}

template <class T>
Stream<T> merge(const System& system, const Streams<T>& inputs, const MergeOptions& options = {}) {
  BlockBuilder block = system.add(merge_spec(), options.name);
  connect_rivals(block, inputs, options.policy);
  const Stream<T>& first = inputs.front();
  return first.like(block.output("out", first.layout(), options.rate.value_or(first.shape().rate)));
}

template <class T>
Stream<T> merge(const System& system, std::initializer_list<Stream<T>> inputs,
                const MergeOptions& options = {}) {
  return merge(system, Streams<T>(inputs), options);
}

}  // namespace gfsim
