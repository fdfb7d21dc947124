#pragma once

#include "backends/run/run.h"

namespace gfsim {

// Runs a trace on a chip whose cores each have one source. A block goes to the core that is free first, and
// of those to the first in the description. `records` may be null, unless the graph asks for transfers.
RunResult run_on_shared_cores(const Backend& backend, const pto::Program& program, const pto::Trace* records,
                              const RunOptions& options);

}  // namespace gfsim
