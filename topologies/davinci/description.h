// What a DavinciOO core tells the tools about itself.
#pragma once

#include "sim/config.h"
#include "sim/system.h"

namespace gfsim::davinci {

// `system` is the scope in which the core was built. A chip describes each of its cores.
void describe_core(const System& system, const Config& config);

}  // namespace gfsim::davinci
