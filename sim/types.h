#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace gfsim {

using Word = std::uint64_t;
// Ticks. A clock domain has an epoch at each multiple of its period.
using Time = std::uint64_t;
// A sum of levels over time, which can pass 64 bits.
__extension__ using Area = unsigned __int128;

inline constexpr Time never = ~Time{0};
// Far beyond any real run, and still exact in the doubles of JSON readers.
inline constexpr Time time_limit = Time{1} << 48;
inline constexpr std::size_t max_ports = 1024;  // in one group

constexpr Word low_bits(std::uint64_t count) { return count >= 64 ? ~Word{0} : (Word{1} << count) - 1; }

// `bits` is not 0.
constexpr std::size_t lowest_bit(Word bits) { return static_cast<unsigned>(__builtin_ctzll(bits)); }

// Calls `visit` with the place of each bit that is set, lowest first.
void for_each_bit(Word bits, auto&& visit) {
  for (; bits != 0; bits &= bits - 1) visit(lowest_bit(bits));
}

}  // namespace gfsim
