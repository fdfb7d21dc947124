// A frozen graph as canonical JSON, and the identities that come from it.
#pragma once

#include "sim/graph.h"

namespace gfsim {

inline constexpr unsigned graph_format_version = 2;

std::string to_json(const Graph& graph);
// The same without its name, its description and the values of instance constants: what a compiled form
// depends on.
std::string structure_json(const Graph& graph);
// Covers structure and constants, and goes on every result.
std::string fingerprint(const Graph& graph);

}  // namespace gfsim
