// Back-pressure for lockstep: spells in which sinks take few tokens or none, between spells in which they are
// free.
#pragma once

#include <random>

#include "sim/machine.h"

namespace gfsim::oracle {

class Stalls {
 public:
  Stalls(const Graph& graph, std::uint64_t seed);

  // Before each tick. If a spell begins, gives the sinks of both machines their credit and returns true. A
  // stall ends early once everything has backed up, and a free spell does not end while the model is at rest.
  bool advance(Time now, bool model_rests, Machine& model, Machine& rtl);
  bool holds_sinks() const { return holds_; }

 private:
  std::vector<std::size_t> sinks_;
  std::mt19937_64 random_;
  Time spell_ends_ = 0, slowest_period_ = 1;
  bool holds_ = false;
};

}  // namespace gfsim::oracle
