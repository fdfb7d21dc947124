#pragma once

#include "sim/stream.h"

namespace gfsim {

const BlockSpec& engine_spec();

struct EngineOptions {
  std::string name;
  Var price = 1;  // of fields, such as lanes[0][&Task::cycles], and of constants
};

// Every lane can complete in every epoch, unless the output is given another shape.
template <class T>
Stream<T> engine(const System& system, const Streams<T>& lanes, const EngineOptions& options = {}) {
  BlockBuilder block = system.add(engine_spec(), options.name);
  for (const Stream<T>& lane : lanes) block.input("in", lane);
  block.set_expression("price", {options.price});
  return lanes.at(0).like(block.output("out", lanes[0].layout(), lanes.size()));
}

}  // namespace gfsim
