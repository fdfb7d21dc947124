// Runs any model, on a trace or on tokens.
#pragma once

#include "backends/graph/tokens.h"
#include "backends/run/result.h"
#include "backends/run/workload.h"

namespace gfsim {

class Recorder;

using TokenCallback = std::function<void(const Terminal& place, Time time, const Word* token)>;

// While a trace streams, the listeners, `on_progress`, and the callbacks that attach observers may run at the
// same time. Each of the three is on one thread at a time, but not always the caller's. What one throws ends
// the run.
struct RunOptions {
  // Adds to what `on_machine` does.
  void observe(std::function<void(std::uint32_t block, Machine& machine)> attach) {
    on_machine = [earlier = std::move(on_machine), attach = std::move(attach)](std::uint32_t block,
                                                                               Machine& machine) {
      if (earlier) earlier(block, machine);
      attach(block, machine);
    };
  }

  BackendChoice backend = prebuilt;
  std::vector<RetireListener*> listeners = {};
  bool meter_everything = false;                // queues too, and peaks and cycles full
  bool keep_exceptions = false;                 // all of them, and not only each core's first
  std::vector<Description::Total> totals = {};  // beside those of the graph
  // Called before a machine's first epoch, to attach observers. A chip, or a graph on tokens, is block 0.
  std::function<void(std::uint32_t block, Machine& machine)> on_machine = {};
  // The same for the RTL, in a recorded run on that back end; `on_machine` then sees the model beside it.
  std::function<void(std::uint32_t block, Machine& machine)> on_rtl_machine = {};
  Recorder* recorder = nullptr;  // if there is one, machines note why their tokens wait
  // Called now and then, with the records or tokens so far. The fraction is 0 if it is unknown.
  std::function<void(std::uint64_t done, double fraction)> on_progress = {};

  // Only for tokens:
  Time until = never;  // the first tick that is not run
  // Gets each token that a sink takes: by time, and within a tick by the sinks' paths.
  TokenCallback on_token = {};
  // The same for each token that is popped from a queue that an `observe` watches.
  TokenCallback on_observed = {};
};

// A deadlock is a result and no Error: that machine stops, and the others run on. A token that a block cannot
// take is a BadToken.

// Streams the trace in bounded memory: reading, decoding, simulating and listening overlap. If `kept` is not
// null, it gets the records and their data flow, for further runs.
RunResult run(const Config& config, pto::Reader& reader, const RunOptions& options = {},
              Workload* kept = nullptr);
// On the caller's thread.
RunResult run(const Config& config, const Workload& workload, const RunOptions& options = {});

}  // namespace gfsim
