// Specialization: a graph's providers compiled with all structure constant, cached, and loaded.
#pragma once

#include "sim/builder/system.h"
#include "sim/machine.h"

namespace gfsim {

// The command that compiles on demand: $CXX, which may hold several words as in "ccache g++", or else c++.
std::vector<std::string> compiler_words();

// Compiles with $CXX, or else c++, unless the graph's structure is shipped or cached.
Backend specialized(const FrozenGraph& graph);

// The shipped or cached form, if there is one. It never compiles or starts a process.
std::optional<Backend> find_specialized(const FrozenGraph& graph);

// Elaborates `topology(system, config...)` and specializes it.
template <class Topology, class... Config>
Backend jit(Topology&& topology, const Config&... config) {
  System system("topology");
  topology(system, config...);
  return specialized(system.freeze());
}

}  // namespace gfsim
