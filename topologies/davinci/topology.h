// DavinciOO, an out-of-order NPU core, as blocks and queues.
#pragma once

#include <functional>

#include "sim/builder/stream.h"
#include "topologies/davinci/payload.h"

namespace gfsim::davinci {

// The size of each of a lane's three FIFOs.
inline constexpr std::uint64_t lane_fifo_entries = 8;

// Adds one core, and describes it.
void build_core(const System& system, const Config& config);

// The same, but instructions take a detour from their engines to the completion bus. Their payload may have
// further fields for it.
using Detour = std::function<Stream<PtoInst>(const System& scope, const Stream<PtoInst>& executed)>;
void build_core_with(const System& system, const Config& config, const PtoInst& instruction,
                     const Detour& detour);

}  // namespace gfsim::davinci
