#include "sweep/search/search.h"

#include <fmt/format.h>

#include <cmath>

#include "support/error.h"
#include "sweep/search/lattice.h"

namespace gfsim::sweep {
namespace {

constexpr double failed_score = 1e3;  // above the logarithm of any number of cycles

class PointSearch {
 public:
  PointSearch(const Study& study, const Criteria& criteria, const Evaluate& evaluate)
      : study_(study),
        criteria_(criteria),
        evaluate_(evaluate),
        limit_(study.space.sample().points),
        fewest_(study.traces.size(), never),
        seed_(study.space.sample().seed) {
    for (const Axis& axis : study.space.axes()) {
      sizes_.push_back(axes_.emplace_back(axis.accepted()).size());
      if (sizes_.back() == 0) throw Error(fmt::format("{} has no value within its range", axis.key()));
    }
  }

  Visited run() {
    const double budget = criteria_.budget.value_or(HUGE_VAL);
    const std::size_t for_speed = criteria_.within ? (limit_ + 2) / 3 : limit_;
    descend(budget, &PointSearch::mean_log_cycles, [&] { return visited_.size() >= for_speed; });
    if (criteria_.within) cheapen(budget);
    return std::move(visited_);
  }

 private:
  // Asks for the margin at ever lower budgets, and takes a smaller step after each that it cannot meet.
  void cheapen(double budget) {
    constexpr double smallest_step = 1e-6;
    const double floor = cost_of(point_at(Cell(sizes_.size())));
    const std::size_t per_attempt = std::max<std::size_t>(limit_ / 12, 2);
    for (double step = 0.5; visited_.size() < limit_ && step > smallest_step;) {
      const double reached = cheapest_within();
      if (reached <= floor) return;
      const std::size_t before = visited_.size();
      met_margin_ = false;
      descend(std::isinf(reached) ? budget : reached - step * (reached - floor), &PointSearch::worst_slowdown,
              [&] { return met_margin_ || visited_.size() >= std::min(limit_, before + per_attempt); });
      if (cheapest_within() >= reached) step /= 2;
    }
  }

  void descend(double budget, double (PointSearch::*score)(const Outcomes&), std::function<bool()> is_over) {
    const auto objective = [&](const Cell& cell) {
      const Outcomes& outcomes = visit(cell);
      return std::ranges::all_of(outcomes, &Outcome::ok) ? (this->*score)(outcomes) : failed_score;
    };
    minimize({sizes_, [&](const Cell& cell) { return cost_of(point_at(cell)); }, budget, objective,
              std::move(is_over), seed_++, start_});
  }

  double mean_log_cycles(const Outcomes& outcomes) {
    std::vector<double> cycles;
    for (const Outcome& outcome : outcomes)
      cycles.push_back(static_cast<double>(std::max<Time>(outcome.cycles, 1)));
    // Rounded, so that the last bit of a machine's logarithm decides nothing.
    return std::nearbyint(criteria_.mean_log(cycles) * 1e9) / 1e9;
  }

  double worst_slowdown(const Outcomes& outcomes) {
    met_margin_ = met_margin_ || criteria_.within->admits(outcomes, fewest_);
    double worst = 0;
    for (std::size_t trace = 0; trace < outcomes.size(); ++trace)
      worst = std::max(worst, cycle_ratio(outcomes[trace].cycles, fewest_[trace]));
    return 1 - 1 / worst;
  }

  // The next descent starts from that point.
  double cheapest_within() {
    double cheapest = HUGE_VAL;
    for (const auto& [point, outcomes] : visited_) {
      if (!criteria_.within->admits(outcomes, fewest_) || cost_of(point) >= cheapest) continue;
      cheapest = cost_of(point);
      start_ = cells_[point];
    }
    return cheapest;
  }

  const Outcomes& visit(const Cell& cell) {
    const Point point = point_at(cell);
    cells_[point] = cell;
    if (const auto known = visited_.find(point); known != visited_.end()) return known->second;
    const Outcomes& outcomes = visited_[point] = evaluate_(point);
    for (std::size_t trace = 0; trace < outcomes.size(); ++trace) {
      if (outcomes[trace].ok()) fewest_[trace] = std::min(fewest_[trace], outcomes[trace].cycles);
    }
    return outcomes;
  }

  Point point_at(const Cell& cell) const {
    Point point(cell.size());
    for (std::size_t axis = 0; axis < cell.size(); ++axis) point[axis] = axes_[axis][cell[axis]];
    return point;
  }

  double cost_of(const Point& point) {
    constexpr std::size_t max_kept_costs = 1 << 16;
    if (criteria_.costs.empty()) return 0;
    if (costs_.size() == max_kept_costs) costs_.clear();
    const auto [kept, is_new] = costs_.try_emplace(point);
    if (is_new) kept->second = criteria_.costs.of(study_.config(point));
    return kept->second;
  }

  const Study& study_;
  const Criteria& criteria_;
  const Evaluate& evaluate_;
  std::size_t limit_;
  std::vector<Axis> axes_;
  std::vector<std::uint64_t> sizes_;
  Visited visited_;
  std::map<Point, Cell> cells_;  // of those
  Cell start_;
  std::vector<Time> fewest_;  // by trace
  std::map<Point, double> costs_;
  std::uint64_t seed_;
  bool met_margin_ = false;
};

}  // namespace

Visited search(const Study& study, const Criteria& criteria, const Evaluate& evaluate) {
  return PointSearch(study, criteria, evaluate).run();
}

}  // namespace gfsim::sweep
