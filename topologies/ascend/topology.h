#pragma once

#include "sim/builder/system.h"
#include "sim/config.h"

namespace gfsim::ascend {

// A source for each unit, one sequencer that has every pipe of the chip as a lane, and the memory system.
void topology(const System& system, const Config& config);

}  // namespace gfsim::ascend
