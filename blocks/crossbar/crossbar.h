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
  block.inputs("in", inputs).set("policy", name_of(options.policy)).set_count("out", options.outputs);
  if (!inputs.empty()) block.set("by", inputs.front().name_of(options.by));
  const BlockOutputs outputs = block.set_rate(options.rate).build();
  return inputs.front().like(outputs["out"]);
}

template <class T>
Streams<T> crossbar(const System& system, std::initializer_list<Stream<T>> inputs,
                    const CrossbarOptions<T>& options) {
  return crossbar(system, Streams<T>(inputs), options);
}

}  // namespace gfsim
