// What generated translation units use besides the providers.
#pragma once

#include "sim/kernel/binding.h"
#include "sim/kernel/called_circuit.h"

#define GFSIM_OTHER_HEADERS "gfsim was built from other headers, or on another standard library; rebuild it"

namespace gfsim {

using MakeBlock = std::unique_ptr<PrebuiltBlock> (*)(const Site&);

void inline_turn(auto& block, Time now, Wakes& wakes, std::size_t slot, Time period) {
  Turn turn{now, wakes};
  block.work(turn);
  wakes = block.end(turn, slot, period);
}

}  // namespace gfsim
