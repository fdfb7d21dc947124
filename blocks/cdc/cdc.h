#pragma once

#include "sim/builder/stream.h"

namespace gfsim {

const BlockSpec& cdc_spec();

struct CdcOptions {
  std::string name;
  std::uint64_t depth = 8;
  std::uint64_t stages = 2;
  std::optional<std::uint64_t> rate;  // of the output; by default that of the input
};

// Brings a stream from its own clock domain into that of `system`.
template <class T>
Stream<T> cdc(const System& system, const Stream<T>& in, const CdcOptions& options = {}) {
  BlockBuilder block = system.add(cdc_spec(), options.name);
  block.input("in", in).set("depth", options.depth).set("stages", options.stages);
  return in.like(block.set_rate(options.rate).build().one());
}

}  // namespace gfsim
