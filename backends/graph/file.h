// Frozen graphs as files.
#pragma once

#include "sim/graph.h"
#include "support/input.h"

namespace gfsim {

inline constexpr std::size_t max_graph_file_bytes = std::size_t{32} << 20;
inline constexpr std::size_t max_graph_layouts = 4096, max_layout_fields = 1024;

// The canonical JSON and a line end.
void save_graph(const Graph& graph, const std::string& path);

// Trusts nothing: the file passes every check of `freeze`, and what the format lacks is an Error.
FrozenGraph load_graph(InputFile file);
inline FrozenGraph load_graph(const std::string& path) { return load_graph(InputFile(path)); }

// For Graphviz: a node for each block, an edge for each queue, and a box for each scope.
std::string to_dot(const Graph& graph);

// Frozen ACIR in MLIR's generic form: an operation for each block, with queues as operands and results.
std::string to_acir(const Graph& graph);

}  // namespace gfsim
