#pragma once

#include "backends/run/run.h"
#include "traces/feed/chip/program.h"

namespace gfsim {

// Runs a trace on a chip whose cores have a source for each unit. Blocks start in order, each on the first
// core that is free; one with a single vector unit takes only that unit.
RunResult run_on_chip(const Backend& backend, const pto::chip::Program& program,
                      const RunOptions& options = {});

}  // namespace gfsim
