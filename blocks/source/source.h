#pragma once

#include "sim/builder/stream.h"

namespace gfsim {

const BlockSpec& source_spec();

// Stops a source, or lets it go on.
struct Hold : Payload {
  Hold() : Payload("Hold") {}
  NamedField held = add("held", 1);
};

template <class T>
struct SourceOptions {
  std::string name;
  std::uint64_t rate = 1;
  FieldOf<T> not_before;
  std::optional<Stream<Hold>> hold;
};

template <class T>
Stream<T> source(const System& system, const T& payload, const SourceOptions<T>& options = {}) {
  BlockBuilder block = system.add(source_spec(), options.name);
  block.set("not_before", options.not_before.name_in(payload));
  if (options.hold) block.input("hold", *options.hold);
  return {block.set_payload(payload).set_rate(options.rate).build().one(), payload};
}

template <class T>
Stream<T> source(const System& system, const SourceOptions<T>& options = {}) {
  return source(system, T(), options);
}

}  // namespace gfsim
