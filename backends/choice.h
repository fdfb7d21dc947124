#pragma once

#include "sim/machine.h"

namespace gfsim {

// Whether it is one of the graphs for which the library holds a circuit with only the sizes left
// open.
bool in_shipped_family(const Graph& graph);

// That circuit if it is, and otherwise `prebuilt`, which runs any graph.
Backend fastest_prebuilt(const FrozenGraph& graph);

// The fastest form that needs no compiler.
Backend default_backend(const FrozenGraph& graph);

// What `--backend` takes. The first is the default.
std::vector<std::string> backend_names();
BackendChoice backend_named(std::string_view name);

}  // namespace gfsim
