#pragma once

#include "blocks/engine/engine.h"
#include "blocks/schedule/out_of_order.h"

namespace gfsim {

const BlockSpec& schedule_spec();

template <class T>
struct ScheduleOptions {
  std::string name;
  FieldOf<T> by, waits_for, resource;
  Var price = 1;
  Word no_dependency = ~Word{0};
  std::uint64_t entries = 16, resources = 1;
};

// One window: a token waits until the token whose `by` is its `waits_for` is done, and then holds its
// resource for its price. Returns the tokens as they are done.
template <class T>
Stream<T> schedule(const System& system, const Stream<T>& in, const ScheduleOptions<T>& options) {
  BlockBuilder block = system.add(schedule_spec(), options.name);
  block.input("in", in).set("by", in.name_of(options.by)).set("waits_for", in.name_of(options.waits_for));
  block.set("resource", in.name_of(options.resource)).set_expression("price", {options.price});
  block.set("no_dependency", options.no_dependency).set("entries", options.entries);
  return in.like(block.set("resources", options.resources).build().one());
}

}  // namespace gfsim
