#pragma once

#include <cstdint>

namespace gfsim {

inline constexpr std::uint64_t max_queue_depth = 1U << 16;
inline constexpr std::uint64_t max_queue_latency = 1U << 24;
inline constexpr std::uint64_t max_queue_rate = 1024;

struct QueueShape {
  std::uint64_t depth = 2;    // tokens held, those in flight included
  std::uint64_t latency = 1;  // cycles from a push to the first pop; 0 is the same epoch
  std::uint64_t rate = 1;     // most pushes, and most pops, in an epoch
  bool refill = false;        // a slot can be pushed in the epoch in which it was popped
  bool operator==(const QueueShape&) const = default;
};

}  // namespace gfsim
