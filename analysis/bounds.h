#pragma once

#include "analysis/explain.h"

namespace gfsim::analysis {

// The data flow has only the dependencies that the run respected.
Bounds lower_bounds(const RecordedRun& run);

}  // namespace gfsim::analysis
