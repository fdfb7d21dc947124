// What a graph fixes about the transfers of a queue.
#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "sim/types.h"

namespace gfsim {

// Stands for a number that is not known at compile time.
inline constexpr std::uint64_t not_known = ~std::uint64_t{0};

struct Wiring {
  // Ticks from a push to the pop, and from that to the next push.
  Time latency = not_known, refill = not_known;
  // The bit of the block that a push wakes, and of the one that a pop does: in this epoch or one tick later.
  // Both are 0 for a longer wait, or for a block of another group, which takes a timer.
  std::uint64_t consumer_due = not_known, consumer_next = not_known;
  std::uint64_t producer_due = not_known, producer_next = not_known;
  std::uint64_t depth = not_known, rate = not_known;
  Time period = not_known;
  std::uint64_t marks_lane = not_known;  // 1 if the consumer needs to know which of its ports had the push
};

// Each member, by the name that follows a port group's when all the group's queues agree on it.
inline constexpr auto wiring_members = std::to_array<std::pair<std::string_view, std::uint64_t Wiring::*>>({
    {".each.latency", &Wiring::latency},
    {".each.refill", &Wiring::refill},
    {".each.consumer_due", &Wiring::consumer_due},
    {".each.consumer_next", &Wiring::consumer_next},
    {".each.producer_due", &Wiring::producer_due},
    {".each.producer_next", &Wiring::producer_next},
    {".each.depth", &Wiring::depth},
    {".each.rate", &Wiring::rate},
    {".each.period", &Wiring::period},
    {".each.marks_lane", &Wiring::marks_lane},
});

}  // namespace gfsim
