// The numbers of a graph that generated code takes as constants.
#pragma once

#include "sim/graph.h"

namespace gfsim {

// For each block: its binding, and the wiring that all queues of a port group share.
using KnownNumbers = std::vector<ByName<std::uint64_t>>;

// Without wiring, blocks of one shape have the same numbers wherever they are.
KnownNumbers known_numbers_of(const Graph& graph, bool with_wiring);

// Drops from `known` whatever `other`, of a graph with the same outline, does not have as well.
void keep_common(KnownNumbers& known, const KnownNumbers& other);

// The kinds and clocks of the blocks, in the order in which they run.
std::string outline_of(const Graph& graph);

}  // namespace gfsim
