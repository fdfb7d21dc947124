#include "sweep/ranking/analysis.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "support/mix.h"

namespace gfsim::sweep {
namespace {

constexpr std::size_t max_levels = 8, max_kept_reversals = 10;

// Rounded, so that equal products tie, and the last bit of a machine's logarithm decides nothing.
double geometric_mean(double mean_log) { return std::nearbyint(std::exp(mean_log) * 1e12) / 1e12; }

std::vector<Time> fewest_cycles(const Study& study, const Outcomes& outcomes) {
  std::vector<Time> best(study.traces.size(), never);
  for (std::size_t row = 0; row < study.rows(); ++row) {
    Time& fewest = best[study.trace_of(row)];
    if (outcomes[row].ok()) fewest = std::min(fewest, outcomes[row].cycles);
  }
  return best;
}

std::vector<RatedPoint> rank_points(const Study& study, const Outcomes& outcomes,
                                    const std::vector<Time>& best, const Criteria& criteria) {
  std::vector<RatedPoint> ranked;
  std::vector<double> slowdowns(best.size());
  for (std::size_t point = 0; point < study.space.size(); ++point) {
    std::size_t trace = 0;
    for (; trace < best.size() && outcomes[study.row_of(trace, point)].ok(); ++trace)
      slowdowns[trace] = cycle_ratio(outcomes[study.row_of(trace, point)].cycles, best[trace]);
    if (trace < best.size()) continue;
    RatedPoint rated{point, geometric_mean(criteria.mean_log(slowdowns)), std::ranges::max(slowdowns)};
    if (!criteria.costs.empty()) rated.cost = criteria.costs.of(study.config(study.space[point]));
    ranked.push_back(rated);
  }
  std::ranges::sort(ranked, {}, [](const RatedPoint& p) { return std::tuple(p.slowdown, p.cost, p.point); });
  return ranked;
}

KeyEffect effect_of(const Space& space, std::size_t axis, const std::vector<RatedPoint>& ranked) {
  std::vector<std::pair<std::uint64_t, double>> slowdowns;  // by value
  slowdowns.reserve(ranked.size());
  for (const RatedPoint& rated : ranked)
    slowdowns.emplace_back(space.value(rated.point, axis), rated.slowdown);
  std::ranges::sort(slowdowns);
  const std::size_t fewest_points =
      space.axes()[axis].size() <= max_levels ? 1 : (slowdowns.size() + max_levels - 1) / max_levels;
  KeyEffect effect{.axis = axis};
  for (auto at = slowdowns.begin(); at != slowdowns.end();) {
    KeyEffect::Level level{.low = at->first, .high = at->first, .best_slowdown = at->second};
    double logs = 0;
    for (; at != slowdowns.end() && (level.points < fewest_points || at->first == level.high); ++at) {
      level.high = at->first;
      level.best_slowdown = std::min(level.best_slowdown, at->second);
      logs += std::log(at->second);
      ++level.points;
    }
    level.slowdown = geometric_mean(logs / static_cast<double>(level.points));
    effect.levels.push_back(level);
  }
  const auto [fastest, slowest] = std::ranges::minmax(effect.levels, {}, &KeyEffect::Level::slowdown);
  effect.spread = slowest.slowdown / fastest.slowdown;
  return effect;
}

class ReversalFinder {
 public:
  ReversalFinder(const Study& study, const Outcomes& outcomes, Analysis& analysis)
      : study_(study), outcomes_(outcomes), analysis_(analysis), digests_(study.space.size()) {
    for (std::size_t point = 0; point < digests_.size(); ++point) {
      for (std::size_t axis = 0; axis < study.space.axes().size(); ++axis)
        digests_[point] += term(point, axis);
    }
  }

  void search(std::size_t axis) {
    std::vector<Place> places;
    places.reserve(digests_.size());
    for (std::size_t point = 0; point < digests_.size(); ++point) {
      places.push_back({digests_[point] - term(point, axis), study_.space.value(point, axis), point});
    }
    std::ranges::sort(places, {}, [](const Place& place) { return std::pair(place.line, place.value); });
    for (std::size_t trace = 0; trace < study_.traces.size(); ++trace) walk(places, axis, trace);
  }

 private:
  // Points that differ only in the key at hand lie on the same line.
  struct Place {
    std::uint64_t line, value;
    std::size_t point;
  };

  std::uint64_t term(std::size_t point, std::size_t axis) const {
    return mix(mix(axis) + study_.space.value(point, axis));
  }

  void walk(const std::vector<Place>& places, std::size_t axis, std::size_t trace) {
    const Place* fastest = nullptr;  // so far on its line
    Time fewest = never;
    for (const Place& place : places) {
      const Outcome& outcome = outcomes_[study_.row_of(trace, place.point)];
      if (!outcome.ok()) continue;
      if (fastest != nullptr && fastest->line == place.line && outcome.cycles > fewest) {
        keep({axis, trace, fastest->point, place.point, cycle_ratio(outcome.cycles, fewest)});
      } else {
        fastest = &place;
        fewest = outcome.cycles;
      }
    }
  }

  void keep(const Reversal& reversal) {
    ++analysis_.reversal_count;
    std::vector<Reversal>& worst = analysis_.reversals;
    const auto rank = [](const Reversal& r) { return std::tuple(-r.slowdown, r.axis, r.trace, r.larger); };
    worst.insert(std::ranges::upper_bound(worst, rank(reversal), {}, rank), reversal);
    if (worst.size() > max_kept_reversals) worst.pop_back();
  }

  const Study& study_;
  const Outcomes& outcomes_;
  Analysis& analysis_;
  std::vector<std::uint64_t> digests_;  // by point: the sum of its terms
};

std::vector<RatedPoint> pareto_front(const std::vector<RatedPoint>& ranked) {
  std::vector<RatedPoint> front;
  for (const RatedPoint& rated : ranked) {
    if (front.empty() || rated.cost < front.back().cost) front.push_back(rated);
  }
  std::ranges::reverse(front);
  return front;
}

void choose_within(const Study& study, const Outcomes& outcomes, const Criteria& criteria,
                   Analysis& analysis) {
  Outcomes by_trace(study.traces.size());
  for (const RatedPoint& rated : analysis.ranked) {
    for (std::size_t trace = 0; trace < by_trace.size(); ++trace)
      by_trace[trace] = outcomes[study.row_of(trace, rated.point)];
    if (!criteria.affords(rated.cost) || !criteria.within->admits(by_trace, analysis.best_cycles)) continue;
    ++analysis.within_count;
    if (!analysis.cheapest_within || rated.cost < analysis.cheapest_within->cost)
      analysis.cheapest_within = rated;
  }
}

std::optional<RatedPoint> choose(const Analysis& analysis, const Criteria& criteria) {
  if (analysis.cheapest_within) return analysis.cheapest_within;
  std::optional<RatedPoint> chosen;
  for (const RatedPoint& rated : analysis.ranked) {
    if (!criteria.affords(rated.cost)) continue;
    if (!chosen || (criteria.within && rated.worst_slowdown < chosen->worst_slowdown)) chosen = rated;
  }
  return chosen;
}

}  // namespace

Analysis analyze(const Study& study, const Outcomes& outcomes, const Criteria& criteria) {
  Analysis analysis{.best_cycles = fewest_cycles(study, outcomes)};
  analysis.ranked = rank_points(study, outcomes, analysis.best_cycles, criteria);
  ReversalFinder reversals(study, outcomes, analysis);
  for (std::size_t axis = 0; axis < study.space.axes().size(); ++axis) {
    if (!analysis.ranked.empty()) analysis.effects.push_back(effect_of(study.space, axis, analysis.ranked));
    if (study.space.axes()[axis].is_hardware()) reversals.search(axis);
  }
  std::ranges::sort(analysis.effects, {}, [](const KeyEffect& e) { return std::pair(-e.spread, e.axis); });
  if (!criteria.costs.empty()) analysis.pareto_front = pareto_front(analysis.ranked);
  if (criteria.within) choose_within(study, outcomes, criteria, analysis);
  analysis.chosen = choose(analysis, criteria);
  return analysis;
}

}  // namespace gfsim::sweep
