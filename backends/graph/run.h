// Runs any graph on a supply of tokens.
#pragma once

#include <optional>

#include "backends/graph/tokens.h"
#include "sim/deadlock.h"
#include "sim/occupancy.h"

namespace gfsim {

using TokenCallback = std::function<void(const Terminal& place, Time time, const Word* token)>;

struct GraphRunOptions {
  Time until = never;             // the first tick that is not run
  bool meter_everything = false;  // queues too, and peaks and cycles full
  // Called before the first epoch, to attach observers.
  std::function<void(Machine& machine)> on_machine;
  // Gets each token that a sink takes: by time, and within a tick by the sinks' paths.
  TokenCallback on_token;
  // The same for each token that is popped from a queue that an `observe` watches.
  TokenCallback on_observed;
  // Called now and then, with how many tokens the sources have offered. The fraction is 0 if unknown.
  std::function<void(std::uint64_t tokens, double fraction)> on_progress;
};

// What crossed the boundary at one source or sink.
struct TerminalTraffic {
  std::string path;
  std::uint64_t tokens = 0;
  Time first = 0, last = 0;  // the ticks of the first and last of them
  bool operator==(const TerminalTraffic&) const = default;
};

struct GraphResult {
  FrozenGraph graph;
  BackendInfo backend;
  Status status = Status::finished;  // or deadlocked, or paused at `until`
  Time cycles = 0;                   // ticks: one past the last transfer, or `until` if it paused
  std::vector<TerminalTraffic> sources, sinks;
  std::vector<Occupancy> occupancy;  // the gauges, and the queues too if everything was metered
  std::optional<Deadlock> deadlock;
};

// A deadlock is a result and no Error. A token that a block cannot take is a BadToken.
GraphResult run_graph(const Backend& backend, TokenSupply& tokens, const GraphRunOptions& options = {});

}  // namespace gfsim
