// The steps of `freeze`, in their order, and the checks that the builder shares with them.
#pragma once

#include "sim/graph.h"

namespace gfsim::freezing {

// Sorts a draft by name and takes the next three steps, after which a BlockView can be used on it.
void connect(Graph& graph);
// Each name is made of identifiers, and no two queues or blocks share one.
void check_names(const Graph& graph);
// Checks each queue's shape, ends and clock, and sets its producer and consumer.
void connect_queues(Graph& graph);
// Checks a block against the ranges of its BlockSpec, fills in defaults, and sets its binding.
void bind(Graph& graph, BlockNode& node);
// Each constant's range: as it was declared, and otherwise from 1 if it divides.
ConstantRanges constant_ranges(const Graph& graph);
void check_constants(const Graph& graph);
// The order in which blocks run within an epoch. It depends on connections and on positions alone.
std::vector<std::size_t> schedule(const Graph& graph);

void refuse_unknown_names(const BlockView& block);
void check_range(const BlockView& block, std::string_view what, std::uint64_t value, std::uint64_t min,
                 std::uint64_t max);
void check_port_count(const BlockView& block, const PortSpec& port, std::size_t count);
std::size_t position_of_choice(const BlockView& block, const ParamSpec& param, const std::string& choice);

template <class Value>
Value& of_type(const BlockView& block, const ParamSpec& param, ParamValue& value) {
  if (auto* held = std::get_if<Value>(&value)) return *held;
  block.refuse("parameter '" + std::string(param.name) + "' has the wrong type: " + std::string(param.help));
}

}  // namespace gfsim::freezing
