// Which row of a stream is which record of the trace, or which token.
#pragma once

#include <map>
#include <vector>

#include "oracle/observations.h"

namespace gfsim::oracle {

// For each of a core's records, its row, or null if the stream has none.
using PlacedRows = std::vector<const Observation*>;

// The sequence ids of each block, in program order.
using ExpectedIds = std::map<std::uint32_t, std::vector<std::uint64_t>>;
// Those of the trace. For tokens, those that the model saw.
ExpectedIds expected_ids(const Subject& subject, const Observations& ours);

struct Placement {
  std::map<std::uint32_t, PlacedRows> cores;  // one for each expected block
  std::vector<const Observation*> surplus;    // rows that no record accounts for
};

// Rows are found by block and sequence id. Where ids repeat and the rows are in no known order, their
// likeness to those of a `guide` decides, or else their timestamps.
Placement place(const Subject& subject, const ExpectedIds& ids, const Observations& seen,
                const Placement* guide = nullptr);

}  // namespace gfsim::oracle
