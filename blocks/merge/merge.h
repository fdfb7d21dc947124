#pragma once

#include "sim/builder/stream.h"

namespace gfsim {

const BlockSpec& merge_spec();

enum class Arbitration : std::uint8_t { round_robin, priority };

struct MergeOptions {
  std::string name;
  Arbitration policy = Arbitration::round_robin;
  std::optional<std::uint64_t> rate;  // by default that of the inputs
};

// For blocks that arbitrate: their `policy` parameter, and its values.
ParamSpec arbitration_param();
inline std::string name_of(Arbitration policy) {
  return std::string(arbitration_param().choices.at(static_cast<std::size_t>(policy)));
}

template <class T>
Stream<T> merge(const System& system, const Streams<T>& inputs, const MergeOptions& options = {}) {
  BlockBuilder block = system.add(merge_spec(), options.name);
  block.inputs("in", inputs).set("policy", name_of(options.policy)).set_rate(options.rate);
  const Wire out = block.build().one();
  return inputs.front().like(out);
}

template <class T>
Stream<T> merge(const System& system, std::initializer_list<Stream<T>> inputs,
                const MergeOptions& options = {}) {
  return merge(system, Streams<T>(inputs), options);
}

}  // namespace gfsim
