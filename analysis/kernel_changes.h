// Changes to a kernel that are worth simulating.
#pragma once

#include "analysis/explain.h"

namespace gfsim::analysis {

struct KernelChange {
  std::string description;         // "kernel.pto:12 is free"
  std::function<Workload()> make;  // the changed kernel; from any thread, while the run lives
};

// For the heaviest source lines or, in a trace that has none, the heaviest kinds of instruction.
std::vector<KernelChange> propose_kernel_changes(const RecordedRun& run, const Explanation& explanation);

}  // namespace gfsim::analysis
