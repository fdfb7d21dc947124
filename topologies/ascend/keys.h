#pragma once

#include "sim/model.h"

namespace gfsim::ascend {

inline constexpr Word most_cycles = 1'000'000;

}  // namespace gfsim::ascend
