#pragma once

#include <cstdint>
#include <optional>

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

  // The least depth at which `rate` tokens can move in every epoch.
  constexpr std::uint64_t sustaining_depth() const { return rate * (latency + (refill ? 0 : 1)); }
};

// Some of a shape. The rate that is left out stays, as far as the depth allows, and so do the latency and
// refill. The depth that is left out grows until it sustains the rate.
struct ShapeChange {
  std::optional<std::uint64_t> depth = {}, latency = {}, rate = {};
  std::optional<bool> refill = {};

  // The depth can come out above the limit, which freezing refuses.
  constexpr QueueShape applied_to(QueueShape shape) const {
    shape.refill = refill.value_or(shape.refill && latency != 0U);
    shape.latency = latency.value_or(shape.refill && shape.latency == 0 ? 1 : shape.latency);
    shape.rate = rate.value_or(depth && *depth > 0 && *depth < shape.rate ? *depth : shape.rate);
    const bool asks_more = (latency || rate || refill) && shape.sustaining_depth() > shape.depth;
    shape.depth = depth.value_or(asks_more ? shape.sustaining_depth() : shape.depth);
    return shape;
  }
};

}  // namespace gfsim
