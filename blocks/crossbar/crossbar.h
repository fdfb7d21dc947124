#pragma once

#include "blocks/merge/merge.h"

namespace gfsim {

const BlockSpec& crossbar_spec();

template <class T>
struct CrossbarOptions {
  std::string name;
  FieldOf<T> by;
  std::size_t outputs = 2;
  Arbitration policy = Arbitration::round_robin;
  std::optional<std::uint64_t> rate;  // of each output; by default that of the inputs
};

template <class T>
Streams<T> crossbar(const System& system, const Streams<T>& inputs, const CrossbarOptions<T>& options) {
  BlockBuilder block = system.add(crossbar_spec(), options.name);
  connect_rivals(block, inputs, options.policy);
  const Stream<T>& first = inputs.front();
  block.set("by", first.name_of(options.by));
  Streams<T> outputs;
  // One output past the limit is enough for freezing to refuse.
  while (outputs.size() < options.outputs && outputs.size() <= max_ports) {
    outputs.push_back(
        first.like(block.output("out", first.layout(), options.rate.value_or(first.shape().rate))));
  }
  return outputs;
}

template <class T>
Streams<T> crossbar(const System& system, std::initializer_list<Stream<T>> inputs,
                    const CrossbarOptions<T>& options) {
  return crossbar(system, Streams<T>(inputs), options);
}

}  // namespace gfsim
