// DavinciOO, an out-of-order NPU core, as blocks and queues.
#pragma once

#include "sim/config.h"
#include "sim/system.h"

namespace gfsim::davinci {

// The size of each of a lane's three FIFOs.
inline constexpr std::uint64_t lane_fifo_entries = 8;

// Adds one core, and describes it.
void build_core(const System& system, const gfsim::Config& config);

}  // namespace gfsim::davinci
