// The RTL as a back end. Its machines are RtlMachines.
#pragma once

#include "backends/rtl/options.h"
#include "sim/machine.h"

namespace gfsim::rtl {

// Builds with Verilator, unless the cache has this structure already.
Backend backend(const FrozenGraph& graph, const Options& options = {});

inline BackendChoice choice(Options options = {}) {
  return [options = std::move(options)](const FrozenGraph& graph) { return backend(graph, options); };
}

}  // namespace gfsim::rtl
