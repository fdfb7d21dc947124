// The config keys of a DavinciOO core.
#pragma once

#include "sim/config.h"

namespace gfsim::davinci {

std::vector<KeySpec> core_keys();

}  // namespace gfsim::davinci
