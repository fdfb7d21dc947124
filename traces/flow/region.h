// Parts of a memory.
#pragma once

#include <compare>
#include <cstdint>

namespace gfsim::pto {

struct Range {
  std::uint64_t first = 0, last = 0;  // inclusive, so that a range can end at the top of memory

  bool contains(const Range& other) const { return first <= other.first && other.last <= last; }
  bool overlaps(const Range& other) const { return first <= other.last && other.first <= last; }
  auto operator<=>(const Range&) const = default;
};

// Which bytes of its range a tile has. Footprints numbers the patterns that have gaps.
enum class Pattern : std::uint32_t { no_strides, dense, first_sparse };

struct Region {
  Range range;  // from the first byte to the last
  Pattern pattern = Pattern::no_strides;

  bool has_gaps() const { return pattern >= Pattern::first_sparse; }
  // A quick test, which is enough for tiles that are read as they were written.
  bool plainly_covers(const Region& other) const {
    return has_gaps() ? *this == other : range.contains(other.range);
  }
  auto operator<=>(const Region&) const = default;
};

}  // namespace gfsim::pto
