// The RTL as a back end.
#pragma once

#include "backends/rtl/options.h"
#include "sim/machine.h"
#include "support/output.h"

namespace gfsim::rtl {

// Builds with Verilator, unless the cache has this structure already.
Backend backend(const FrozenGraph& graph, const Options& options = {});

// Makes a machine of a back end with `waves` write ticks `from` up to `until` as VCD. A tick is 1 ns there.
void record_waves(Machine& machine, TextSink& out, Time from, Time until);

inline BackendChoice choice(Options options = {}) {
  return [options = std::move(options)](const FrozenGraph& graph) { return backend(graph, options); };
}

}  // namespace gfsim::rtl
