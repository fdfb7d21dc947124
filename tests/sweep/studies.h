#pragma once

#include "sweep/study.h"

namespace gfsim::test {

inline sweep::Space space_of(const std::vector<std::string>& axes, sweep::Sample sample = {}) {
  return sweep::Space({axes.begin(), axes.end()}, sample);
}

}  // namespace gfsim::test
