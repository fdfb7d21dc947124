#include "sweep/search/lattice.h"

#include <nlopt.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <map>
#include <memory>
#include <set>

#include "support/mix.h"

namespace gfsim::sweep {
namespace {

// From 0 to 1 on each axis. The optimizer moves among these, and each stands for the cell that it lies in.
using Place = std::vector<double>;

constexpr double first_step = 0.3;
constexpr unsigned steps_per_axis = 20, max_fruitless_descents = 12;
constexpr std::uint64_t long_axis = 32;

// Descends by Subplex, which needs no gradient and bears plateaus, again and again from near the best place.
class LatticeSearch {
 public:
  explicit LatticeSearch(const LatticeProblem& problem) : problem_(problem), random_(mix(problem.seed)) {
    const Cell top = cell_at(Place(problem.sizes.size(), 1));
    is_limited_ = problem.cost(top) > problem.budget;
    for (std::size_t axis = 0; axis < top.size(); ++axis) {
      Cell lower = top;
      lower[axis] = 0;
      if (problem.cost(lower) < problem.cost(top)) priced_.push_back(axis);
    }
    best_place_.assign(top.size(), is_limited_ ? 0.5 : 1);
    for (std::size_t axis = 0; axis < problem.start.size(); ++axis) {
      const double share =
          (static_cast<double>(problem.start[axis]) + 0.5) / static_cast<double>(problem.sizes[axis]);
      best_place_[axis] = problem.sizes[axis] > long_axis ? std::cbrt(share) : share;
    }
  }

  void run() {
    Place start = best_place_;
    for (unsigned round = 0, fruitless = 0; fruitless < max_fruitless_descents && !problem_.is_over();
         ++round) {
      const std::size_t before = seen_.size();
      // The best point mostly spends the whole budget, but more hardware can be slower.
      spends_all_ = is_limited_ && round % 3 != 2;
      descend(start);
      fruitless = seen_.size() == before ? fruitless + 1 : 0;
      const double reach = std::min(1.0, first_step * (1 + fruitless / 5.0));
      start = best_place_;
      for (double& x : start) x = std::clamp(x + reach * (2 * uniform() - 1), 0.0, 1.0);
    }
    spread();
  }

 private:
  // Once the descents find nothing new, takes the neighbours of the best cells. If a budget buys only a few
  // cells, that reaches them all.
  void spread() {
    std::set<std::pair<double, Cell>> open;
    for (const auto& [cell, value] : seen_) open.emplace(value, cell);
    while (!open.empty() && !problem_.is_over()) {
      const Cell from = open.extract(open.begin()).value().second;
      for (std::size_t move = 0; move < 2 * from.size() && !problem_.is_over(); ++move) {
        Cell next = from;
        next[move / 2] += move % 2 == 0 ? 1 : ~std::uint64_t{0};  // below 0, it wraps to beyond any size
        if (next[move / 2] >= problem_.sizes[move / 2] || seen_.contains(next) ||
            problem_.cost(next) > problem_.budget)
          continue;
        open.emplace(seen_[next] = problem_.objective(next), next);
      }
    }
  }

  double uniform() { return static_cast<double>(mix(random_ += mix_step) >> 11) * 0x1p-53; }
  bool affordable(const Place& place) const { return problem_.cost(cell_at(place)) <= problem_.budget; }

  // On a long axis the low positions get more room, since a step there is a larger change.
  Cell cell_at(const Place& place) const {
    Cell cell(place.size());
    for (std::size_t axis = 0; axis < cell.size(); ++axis) {
      const std::uint64_t size = problem_.sizes[axis];
      const double x = place[axis], share = size > long_axis ? x * x * x : x;
      cell[axis] = std::min(static_cast<std::uint64_t>(share * static_cast<double>(size)), size - 1);
    }
    return cell;
  }

  // Moves the axes that have a cost up or down together, each until the budget stops it.
  Place at_edge_of_budget(Place place) const {
    constexpr int halvings = 20;
    std::vector<std::size_t> moving = priced_;
    const auto shifted = [&](double by) {
      Place moved = place;
      for (const std::size_t axis : moving) moved[axis] = std::clamp(moved[axis] + by, 0.0, 1.0);
      return moved;
    };
    while (!moving.empty()) {
      double low = affordable(place) ? 0 : -1, high = 1;
      if (affordable(shifted(high))) return shifted(high);
      for (int i = 0; i < halvings; ++i)
        (affordable(shifted((low + high) / 2)) ? low : high) = (low + high) / 2;
      const Cell beyond = cell_at(shifted(high));
      place = shifted(low);
      const Cell reached = cell_at(place);
      moving.erase(
          std::ranges::find_if(moving, [&](std::size_t axis) { return reached[axis] != beyond[axis]; }));
    }
    return place;
  }

  double value_at(Place place) {
    if (spends_all_ || !affordable(place)) place = at_edge_of_budget(place);
    const Cell cell = cell_at(place);
    const double value = seen_[cell] = problem_.objective(cell);
    if (value < best_) {
      best_ = value;
      best_place_ = place;
    }
    return value;
  }

  void descend(Place place) {
    const auto axes = static_cast<unsigned>(place.size());
    optimizer_.reset(nlopt_create(NLOPT_LN_SBPLX, axes));
    Place step(axes), tolerance(axes);
    for (std::size_t axis = 0; axis < axes; ++axis) {
      const double cell = 1 / static_cast<double>(problem_.sizes[axis]);
      step[axis] = std::clamp(cell, first_step, 0.49);
      tolerance[axis] = cell / 2;
    }
    nlopt_set_lower_bounds1(optimizer_.get(), 0);
    nlopt_set_upper_bounds1(optimizer_.get(), 1);
    nlopt_set_initial_step(optimizer_.get(), step.data());
    nlopt_set_xtol_abs(optimizer_.get(), tolerance.data());
    nlopt_set_maxeval(optimizer_.get(), static_cast<int>(steps_per_axis * axes));
    nlopt_set_min_objective(optimizer_.get(), evaluate, this);
    double value = 0;
    nlopt_optimize(optimizer_.get(), place.data(), &value);  // however it ends, the next descent follows
    if (failure_) std::rethrow_exception(failure_);
  }

  // No exception may pass through NLopt, which is C.
  static double evaluate(unsigned axes, const double* place, double* /*gradient*/, void* self) {
    auto& search = *static_cast<LatticeSearch*>(self);
    try {
      if (!search.failure_ && !search.problem_.is_over()) return search.value_at({place, place + axes});
    } catch (...) {
      search.failure_ = std::current_exception();
    }
    nlopt_force_stop(search.optimizer_.get());
    return 0;
  }

  const LatticeProblem& problem_;
  std::uint64_t random_;
  std::vector<std::size_t> priced_;
  bool is_limited_ = false, spends_all_ = false;
  std::map<Cell, double> seen_;
  double best_ = HUGE_VAL;
  Place best_place_;
  std::unique_ptr<nlopt_opt_s, void (*)(nlopt_opt)> optimizer_{nullptr, nlopt_destroy};
  std::exception_ptr failure_;
};

}  // namespace

void minimize(const LatticeProblem& problem) { LatticeSearch(problem).run(); }

}  // namespace gfsim::sweep
