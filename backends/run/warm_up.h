#pragma once

#include "sim/machine.h"
#include "traces/feed/chip/unit_feed.h"

namespace gfsim {

// Sends every transfer of a launch through one source, as an earlier run of it would have, and then restarts
// the machine's clock. `at_once` blocks take turns. All of the machine's feeds must be closed.
void warm_up(Machine& machine, std::size_t source, const pto::chip::FeedContext& context,
             std::size_t at_once);

}  // namespace gfsim
