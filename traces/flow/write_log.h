// The recent writes to one memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "traces/flow/range_tree.h"

namespace gfsim::pto {

// Most reads find their producer among the last few writes, so those are scanned; older ones go into
// a tree only once a search has to go further. Writes stamped `expired` or less are forgotten.
class WriteLog {
 public:
  void add(const RangeWrite& write, WriteStamp expired) {
    if (writes_.size() == writes_.capacity()) make_room(expired);
    writes_.push_back(write);
    hull_ = {std::min(hull_.first, write.range.first), std::max(hull_.last, write.range.last)};
    address_bits_ |= write.range.first;
    extent_bits_ |= write.range.last - write.range.first;
  }

  // True only if no write that begins elsewhere overlaps `range`: none is longer than the alignment of all.
  bool lies_apart(Range range) const {
    const std::uint64_t addresses = address_bits_ | range.first;
    return (extent_bits_ | (range.last - range.first)) <= ((addresses - 1) & ~addresses);
  }
  bool may_overlap(Range range) const { return range.first <= hull_.last && hull_.first <= range.last; }

  // The stamp of the youngest write that contains `read`, or `expired`. Replaces `inside` with the younger
  // writes inside `read`, leaving out those that a write of the identical range replaced.
  WriteStamp find_nesting(Range read, WriteStamp expired, std::vector<RangeWrite>& inside);
  // The youngest write that begins at `address`, stamped `expired` if there is none. Its range may
  // be given too short.
  RangeWrite youngest_at(std::uint64_t address, WriteStamp expired);

 private:
  template <class Visit>
  bool scan(WriteStamp expired, Visit visit);
  void index_all(WriteStamp expired);
  void make_room(WriteStamp expired);

  std::vector<RangeWrite> writes_;  // oldest first
  Range hull_{~std::uint64_t{0}, 0};
  std::uint64_t address_bits_ = 0, extent_bits_ = 0;
  std::size_t indexed_ = 0;  // so many of writes_ are in the tree, or expired
  RangeTree tree_;
};

}  // namespace gfsim::pto
