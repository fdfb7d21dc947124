// Runs a trace on DavinciOO, with a core for each block.
#pragma once

#include "topologies/davinci/program.h"
#include "topologies/davinci/results.h"

namespace gfsim::davinci {

// While a trace streams, the listeners, `on_progress`, and `on_core` with its observers may run at the same
// time. Each of the three is on one thread at a time, but not always the caller's.
struct RunOptions {
  BackendChoice backend = prebuilt;
  std::vector<RetireListener*> listeners;
  bool meter_everything = false;  // queues too, and peaks and cycles full
  // Called before a core's first epoch, to attach observers.
  std::function<void(std::uint32_t block, Machine& machine)> on_core;
  // Called now and then while streaming. The fraction is 0 if the trace's size is unknown.
  std::function<void(std::uint64_t records, double fraction)> on_progress;
};

// Streams the trace in bounded memory: reading, decoding, simulating and listening overlap.
// A deadlock is a result and no Error: that core stops, and the others run on.
RunResult run(const Config& config, pto::Reader& reader, const RunOptions& options = {});

// On the caller's thread. The program was decoded under the config's semantics, for a ROB at least as large.
RunResult run(const Config& config, const Program& program, const RunOptions& options = {});

}  // namespace gfsim::davinci
