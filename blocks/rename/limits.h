#pragma once

#include <cstdint>

namespace gfsim {

inline constexpr std::uint64_t max_live_bytes = std::uint64_t{1} << 48;  // stands for no limit

}  // namespace gfsim
