// The steps of `freeze`, in their order.
#pragma once

#include "sim/graph.h"

namespace gfsim::freezing {

// Each name is made of identifiers, and no two queues or blocks share one.
void check_names(const Graph& graph);
// Checks each queue's shape, ends and clock, and sets its producer and consumer.
void connect_queues(Graph& graph);
// Checks a block against its BlockSpec, fills in defaults, and sets its binding.
void bind(Graph& graph, BlockNode& node);
// The order in which blocks run within an epoch. It depends on connections and on positions alone.
std::vector<std::size_t> schedule(const Graph& graph);

}  // namespace gfsim::freezing
