#pragma once

#include "sim/builder/stream.h"

namespace gfsim {

const BlockSpec& link_spec();

template <class T>
struct LinkOptions {
  std::string name;
  FieldOf<T> bytes;
  Word bytes_per_cycle = 1;
  std::uint64_t entries = 16;
};

// Returns the tokens, each once its bytes are through.
template <class T>
Stream<T> link(const System& system, const Stream<T>& in, const LinkOptions<T>& options) {
  BlockBuilder block = system.add(link_spec(), options.name);
  block.input("in", in).set("bytes", in.name_of(options.bytes)).set("entries", options.entries);
  return in.like(block.set("bytes_per_cycle", options.bytes_per_cycle).build().one());
}

}  // namespace gfsim
