// Minimizes a function of a few whole numbers, with NLopt.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace gfsim::sweep {

using Cell = std::vector<std::uint64_t>;  // a position on each axis

struct LatticeProblem {
  std::vector<std::uint64_t> sizes;
  // It never falls when a position rises, and the lowest cell is within the budget.
  std::function<double(const Cell&)> cost;
  double budget = 0;
  // Asked only about cells within the budget, and about many of them more than once. It is finite.
  std::function<double(const Cell&)> objective;
  std::function<bool()> is_over;  // once it is true, the objective is not asked again
  std::uint64_t seed = 1;
  Cell start = {};  // if a good one is known
};

// It also ends when no cell within the budget is left. The same problem is asked about the same cells in the
// same order.
void minimize(const LatticeProblem& problem);

}  // namespace gfsim::sweep
