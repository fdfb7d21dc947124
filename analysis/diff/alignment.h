// Which instruction of one version of a core's program is which of another.
#pragma once

#include "analysis/diff/subsequence.h"
#include "traces/record.h"

namespace gfsim::analysis {

// A hash of the opcode and of the operands' shapes and dtypes.
std::uint64_t shape_signature(const pto::Operation& operation);

bool same_addresses(const pto::Operation& a, const pto::Operation& b);

// Pairs have the same opcode. It seeks the fewest insertions, removals and changes of shape or dtype;
// addresses and scalars, which differ from one recording to the next, only decide between equally short
// edits.
std::vector<Match> align(std::span<const pto::Record> before, std::span<const pto::Record> after);

}  // namespace gfsim::analysis
