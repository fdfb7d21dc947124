#pragma once

#include "sim/builder/stream.h"

namespace gfsim {

const BlockSpec& pool_spec();

template <class T, class Return>
struct PoolOptions {
  std::string name;
  std::uint64_t ids = 16;
  FieldOf<T> id;
  FieldOf<Return> returned_id;  // by default the field that has the name of `id`
};

// Returns the tokens, each with an id of its own in `id`.
template <class T, class Return>
Stream<T> pool(const System& system, const Stream<T>& in, const Stream<Return>& returned,
               const PoolOptions<T, Return>& options) {
  const std::string id = in.name_of(options.id);
  BlockBuilder block = system.add(pool_spec(), options.name);
  block.input("in", in).input("returned", returned).set("ids", options.ids);
  return in.like(block.set("id", id).set("returned_id", returned.name_of(options.returned_id)).build().one());
}

}  // namespace gfsim
