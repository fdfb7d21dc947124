// From a frozen graph to C++ that instantiates its providers with all structure constant.
#pragma once

#include "backends/build_key.h"
#include "backends/specialized/known_numbers.h"

namespace gfsim {

// Compile time grows with both, so larger graphs run prebuilt.
inline constexpr std::size_t max_specialized_blocks = 1024, max_specialized_operations = 16384;

// A translation unit whose one symbol is `function`, a MakeCircuit with C linkage. It needs no symbol of
// gfsim's, and of the graph's text it holds only block paths, in comments. Past the limits it is an Error.
std::string specialized_source(const Graph& graph, std::string_view function);

// The same for all graphs that have the outline of `member` and the `common` numbers. The rest is fixed at
// construction and expressions are interpreted, so it has to be linked with gfsim.
std::string family_source(const Graph& member, const KnownNumbers& common, std::string_view function);

// The identity of a specialized source and of every header in it, for the caller to add its compiler to.
BuildKey specialized_key(const Graph& graph, std::string_view source);

}  // namespace gfsim
