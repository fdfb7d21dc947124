// Which row of a stream is which record of the trace.
#pragma once

#include <map>
#include <vector>

#include "oracle/observations.h"
#include "traces/trace.h"

namespace gfsim::oracle {

// For each of a core's records, its row, or null if the stream has none.
using PlacedRows = std::vector<const Observation*>;

struct Placement {
  std::map<std::uint32_t, PlacedRows> cores;  // one for each block of the trace
  std::vector<const Observation*> surplus;    // rows that no record accounts for
};

// Rows are found by block and sequence id. Where ids repeat, the stages that run in program order decide.
// Where those tie as well, the rows' own order decides, or else their likeness to those of a `guide`.
Placement place(const pto::Trace& trace, const Observations& seen, const Placement* guide = nullptr);

}  // namespace gfsim::oracle
