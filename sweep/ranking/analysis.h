// What a sweep's rows say: which points are best, which keys matter, and what speed costs.
#pragma once

#include "sweep/ranking/criteria.h"

namespace gfsim::sweep {

// A point that finished on every trace. Its slowdown on a trace is its cycles over that trace's fewest.
struct RatedPoint {
  std::size_t point = 0;
  double slowdown = 1;        // the weighted geometric mean over the traces
  double worst_slowdown = 1;  // on any one
  double cost = 0;
};

struct KeyEffect {
  // The points with one value of the key or, if it takes many, with neighbouring values.
  struct Level {
    std::uint64_t low = 0, high = 0;
    std::size_t points = 0;
    double slowdown = 1;  // their geometric mean
    double best_slowdown = 1;
  };
  std::size_t axis = 0;
  std::vector<Level> levels;  // by value
  double spread = 1;          // the slowest level over the fastest
};

// Two points that differ in one key, of which the one with more hardware took longer.
struct Reversal {
  std::size_t axis = 0, trace = 0;
  std::size_t smaller = 0, larger = 0;  // points
  double slowdown = 1;
};

struct Analysis {
  std::vector<Time> best_cycles;   // by trace; `never` if no point finished
  std::vector<RatedPoint> ranked;  // fastest first; on a tie the cheaper, and then the earlier
  std::vector<KeyEffect> effects;  // largest spread first
  // Each row that is slower than one with less of some key counts once for that key. The worst few are kept.
  std::size_t reversal_count = 0;
  std::vector<Reversal> reversals;

  // With costs: the points that no other beats in both cost and slowdown, cheapest first.
  std::vector<RatedPoint> pareto_front;
  // With a margin: how many affordable points are that close to the best on every trace, and the cheapest.
  std::size_t within_count = 0;
  std::optional<RatedPoint> cheapest_within;
  // That one; or if there is none, the affordable point that comes closest; or with no margin, the fastest
  // affordable one. Empty if no affordable point finished.
  std::optional<RatedPoint> chosen;
};

Analysis analyze(const Study& study, const Outcomes& outcomes, const Criteria& criteria);

}  // namespace gfsim::sweep
