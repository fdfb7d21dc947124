// What each changed instruction did to the critical path.
#pragma once

#include "reports/diff.h"

namespace gfsim {

// Given the two paths in `diff`, fills in its part about instructions.
void blame_instructions(const RecordedRun& before, const RecordedRun& after, Diff& diff);

}  // namespace gfsim
