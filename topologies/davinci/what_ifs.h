#pragma once

#include "sim/builder/system.h"
#include "sim/config.h"

namespace gfsim::davinci {

// The changes to a core's config that `explain` simulates. `core` is the scope of one such core.
std::vector<Description::WhatIf> what_ifs(const System& core, const Config& config);

}  // namespace gfsim::davinci
