// Turns the chain of events that ended a run into steps with causes.
#pragma once

#include "analysis/record.h"
#include "backends/run/tracker.h"

namespace gfsim::analysis {

// The cycles [begin, end) in which a lane served a token.
struct BusySpan {
  Time begin = 0, end = 0;
};

// What the slowest machine noted.
struct EventChain {
  struct Link {
    Time time = 0;  // of the event; the next link's is that of its cause
    TokenRef token;
    Wait wait;
    std::uint32_t waited = 0;
  };
  Time cycles = 0;
  std::vector<Link> links;                  // from the last event back to the first
  std::vector<std::vector<BusySpan>> busy;  // of each lane, in order
};

// `run` has all but its path.
CriticalPath attribute(const EventChain& chain, const RecordedRun& run);

}  // namespace gfsim::analysis
