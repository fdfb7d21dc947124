#pragma once

#include "sim/builder/stream.h"

namespace gfsim {

const BlockSpec& cache_spec();

template <class T>
struct CacheOptions {
  std::string name;
  std::uint64_t entries = 16;
  Word capacity = 16;
  FieldOf<T> key, keys, size, dirties, misses, written_back, age;
  std::optional<Stream<T>> fills;
};

// Returns the tokens, with `misses`, `written_back` and `age` filled in.
template <class T>
Stream<T> cache(const System& system, const Stream<T>& in, const CacheOptions<T>& options) {
  BlockBuilder block = system.add(cache_spec(), options.name);
  block.input("in", in).set("entries", options.entries).set("capacity", options.capacity);
  if (options.fills) block.input("fills", *options.fills);
  block.set("key", in.name_of(options.key)).set("keys", in.name_of(options.keys));
  block.set("size", in.name_of(options.size)).set("dirties", in.name_of(options.dirties));
  block.set("misses", in.name_of(options.misses)).set("written_back", in.name_of(options.written_back));
  block.set("age", in.name_of(options.age));
  return in.like(block.build().one());
}

}  // namespace gfsim
