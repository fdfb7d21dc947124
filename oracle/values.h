// Traces carry no data, so an instruction's architectural value is a hash of its opcode, its scalars and
// the values of its producers.
#pragma once

#include <vector>

#include "oracle/placement.h"
#include "traces/flow/producers.h"

namespace gfsim::oracle {

// Whether the consumer started before the producer had completed. Null rows are never early.
bool started_before(const Subject& subject, const Observation* consumer, const Observation* producer);

// The values when a result can be read only from the cycle of its completion. With null rows they are those
// of program order.
std::vector<std::uint64_t> replay_values(const Subject& subject, std::span<const pto::Record> records,
                                         const pto::Producers& producers, const PlacedRows& rows);

}  // namespace gfsim::oracle
