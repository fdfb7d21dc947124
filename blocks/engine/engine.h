#pragma once

#include "sim/builder/stream.h"

namespace gfsim {

const BlockSpec& engine_spec();
ParamSpec price_param();

inline constexpr std::uint64_t default_in_flight = 1024;

struct EngineOptions {
  std::string name;
  Var price = 1;  // of fields, such as lanes[0][&Task::cycles], and of constants
  std::optional<Var> latency;
  std::uint64_t lanes = 1;
  std::uint64_t in_flight = default_in_flight;
};

// Every lane can complete in every epoch, unless the output is given another shape.
template <class T>
Stream<T> engine(const System& system, const Streams<T>& lanes, const EngineOptions& options = {}) {
  BlockBuilder block = system.add(engine_spec(), options.name);
  block.inputs("in", lanes).set("lanes", options.lanes).set("in_flight", options.in_flight);
  block.set_expression("price", {options.price});
  if (options.latency) block.set_expression("latency", {*options.latency});
  const Wire out = block.build().one();
  return lanes[0].like(out);
}

// The tokens of one queue take any of `options.lanes` lanes.
template <class T>
Stream<T> engine(const System& system, const Stream<T>& in, const EngineOptions& options = {}) {
  return engine(system, Streams<T>{in}, options);
}

}  // namespace gfsim
