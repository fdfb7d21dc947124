// How much slower a run may become.
#pragma once

#include <string_view>

#include "sim/types.h"

namespace gfsim::analysis {

class RegressionLimit {
 public:
  // "2%", "0.5%" or "100 cycles". Anything else is an Error.
  explicit RegressionLimit(std::string_view text);

  // The most cycles that a run may take, which took `before`. No rounding lets more pass.
  Time most_cycles(Time before) const;

 private:
  // The allowance is amount_ cycles, or amount_ / per_ of the run.
  std::uint64_t amount_ = 0, per_ = 0;
};

}  // namespace gfsim::analysis
