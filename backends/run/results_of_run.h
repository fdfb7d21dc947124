// The steps by which a runner builds its result.
#pragma once

#include "backends/run/run.h"

namespace gfsim {

// Before the run: the graph, its outline and the totals to take.
RunResult start_result(const Backend& backend, bool of_trace, const RunOptions& options);
// After it: the counts of a trace, and what the user should hear about it.
void add_overview(RunResult& result, const pto::TraceOverview& trace);
// After that: puts `cores` in order, and sums them up. Where they had machines of their own, that gives the
// run's cycles and occupancy too.
void sum_up_cores(RunResult& result);

}  // namespace gfsim
