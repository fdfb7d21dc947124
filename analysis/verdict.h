#pragma once

#include "analysis/explain.h"

namespace gfsim::analysis {

// One sentence. It calls a run bound by a lane, by dependencies or by the front end only if that lower bound
// is near its cycles, and otherwise names the main cause on the critical path.
std::string verdict_on(const RecordedRun& run, const Bounds& bounds);
Bottleneck bottleneck_of(const RecordedRun& run, const Bounds& bounds);

// Rounded down, so that 100% means all.
unsigned whole_percent(Time part, Time total);

}  // namespace gfsim::analysis
