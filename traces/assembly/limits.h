// A program that goes past one of these is refused.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gfsim::pto::assembly {

inline constexpr std::size_t max_program_bytes = std::size_t{16} << 20;
inline constexpr std::size_t max_tokens = 4'000'000;
inline constexpr std::size_t max_operations =
    250'000;  // a function counts once for each launch that reaches it
inline constexpr std::size_t max_values = 1'000'000;  // likewise, and on one core's call stack
inline constexpr std::size_t max_alias_bytes = 4096;  // also of a file name in `loc(...)`
inline constexpr std::size_t max_region_depth = 128;
inline constexpr std::size_t max_call_depth = 64;
inline constexpr std::int64_t max_tile_extent = std::int64_t{1} << 24;
inline constexpr std::size_t max_view_rank = 8;
inline constexpr std::size_t max_queues = 64;               // that one core initializes
inline constexpr std::size_t max_stored_scalars = 500'000;  // that one core can load again
inline constexpr std::uint64_t max_placement_steps = 100'000'000;
inline constexpr std::uint64_t max_address = std::uint64_t{1} << 60;

// These two are over all blocks of a run.
struct RunLimits {
  std::uint64_t steps = 400'000'000;  // an operation is one step, and one more for every four operands
  std::uint64_t records = 100'000'000;
};

}  // namespace gfsim::pto::assembly
