#pragma once

#include <bit>
#include <cstdint>

namespace gfsim {

inline constexpr std::uint64_t max_reorder_entries = 1U << 14, default_reorder_entries = 16;

// Tickets count up and wrap around. Two bits more than an entry's number keep apart a token's ticket and
// those of all that are up to `entries` older or younger.
constexpr std::uint64_t ticket_bits(std::uint64_t entries) {
  return static_cast<std::uint64_t>(std::countr_zero(std::bit_ceil(entries))) + 2;
}

}  // namespace gfsim
