// The numbers of a graph that generated code takes as constants.
#pragma once

#include "sim/graph.h"

namespace gfsim {

// For each block: its binding, and the wiring that all queues of a port group share.
using Facts = std::vector<ByName<std::uint64_t>>;

// Without wiring, blocks of one shape have the same facts wherever they are.
Facts facts_of(const Graph& graph, bool with_wiring);

// Drops from `facts` whatever `other`, of a graph with the same outline, does not have as well.
void keep_common(Facts& facts, const Facts& other);

// The kinds and clocks of the blocks, in the order in which they run.
std::string outline_of(const Graph& graph);

}  // namespace gfsim
