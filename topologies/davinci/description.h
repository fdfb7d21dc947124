// What a DavinciOO core tells the tools about itself.
#pragma once

#include "sim/builder/system.h"
#include "sim/config.h"

namespace gfsim::davinci {

// `system` is the scope in which the core was built. A chip describes each of its cores.
void describe_core(const System& system, const Config& config);

}  // namespace gfsim::davinci
