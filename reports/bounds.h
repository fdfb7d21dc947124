// Cycle counts that no order of a run's instructions could beat.
#pragma once

#include <algorithm>

#include "reports/recorded_run.h"

namespace gfsim {

// Each is the largest over the cores.
struct Bounds {
  pto::EngineKind busiest_engine{};
  Time engine = 0;     // its instructions' prices, shared evenly among its lanes
  Time data_flow = 0;  // the longest chain of prices from producer to consumer
  Time front_end = 0;  // the instructions over the narrowest width

  Time best() const { return std::max({engine, data_flow, front_end}); }
};

// Under frozen semantics, the data flow has only the dependencies that the run respected.
Bounds lower_bounds(const RecordedRun& run);

}  // namespace gfsim
