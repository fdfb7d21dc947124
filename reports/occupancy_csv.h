#pragma once

#include "support/output.h"
#include "topologies/davinci/results.h"

namespace gfsim {

// The run metered everything.
void write_occupancy_csv(const davinci::RunResult& result, TextSink& out);
// For any topology, as one core.
void write_occupancy_csv(const std::vector<Occupancy>& rows, TextSink& out);

}  // namespace gfsim
