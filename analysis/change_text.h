#pragma once

#include <fmt/format.h>

#include <cmath>

#include "sim/types.h"

namespace gfsim {

// "+0.6%": how much `after` is above `before`.
inline std::string change_text(Time before, Time after) {
  if (before == after || before == 0) return before == after ? "0%" : "n/a";
  const double percent =
      100 * (static_cast<double>(after) - static_cast<double>(before)) / static_cast<double>(before);
  return fmt::format("{:+.{}f}%", percent, std::abs(percent) < 0.1 ? 3 : 1);
}

}  // namespace gfsim
