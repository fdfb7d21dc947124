#pragma once

#include "sim/config.h"
#include "sim/var.h"

namespace gfsim::ascend {

// The value of a key, as a constant of the graph that has the key's name.
inline Var constant_of(const Config& config, const std::string& key) {
  return Var::constant(key, config[key]);
}

inline constexpr Word most_cycles = 1'000'000;

}  // namespace gfsim::ascend
