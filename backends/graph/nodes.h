// The items of a graph file. Only their form is checked here; `freeze` checks their meaning.
#pragma once

#include "backends/graph/json_slice.h"
#include "sim/graph.h"

namespace gfsim::graph_file {

std::string as_name(pto::Json json);
Word as_word(pto::Json json);
Range as_range(pto::Json json);

Layout as_layout(pto::Json json);
QueueNode as_queue(pto::Json json, std::size_t layouts);
BlockNode as_block(pto::Json json, const ByName<std::size_t>& queues);

}  // namespace gfsim::graph_file
