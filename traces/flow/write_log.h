// The recent writes to one memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "traces/flow/footprints.h"
#include "traces/flow/range_tree.h"

namespace gfsim::pto {

// Most reads find their producer among the last few writes, so those are scanned; older ones go into
// a tree only once a search has to go further. Writes stamped `expired` or less are forgotten.
class WriteLog {
 public:
  void add(const Write& write, WriteStamp expired) {
    if (writes_.size() == writes_.capacity()) make_room(expired);
    writes_.push_back(write);
    const Range range = write.region.range;
    bounds_ = {std::min(bounds_.first, range.first), std::max(bounds_.last, range.last)};
    address_bits_ |= range.first;
    length_bits_ |= range.last - range.first;
  }

  // True only if every write that overlaps `range` begins where it does, as when tiles fill aligned slots:
  // no range is longer than the alignment that all of them have.
  bool overlaps_only_at_start(Range range) const {
    const std::uint64_t addresses = address_bits_ | range.first;
    return (length_bits_ | (range.last - range.first)) <= ((addresses - 1) & ~addresses);
  }
  WriteStamp youngest() const { return writes_.back().stamp; }  // once there is one
  bool may_overlap(Range range) const { return bounds_.overlaps(range); }

  // Replaces `found` with the writes that meet `read`, back to the youngest that covers it. Those that a
  // write of the identical region replaced are left out.
  void find_producers(const Region& read, const Footprints& footprints, WriteStamp expired,
                      std::vector<Write>& found);
  // The stamp of the youngest write that begins at `address`, or `expired`.
  WriteStamp youngest_at(std::uint64_t address, WriteStamp expired);

 private:
  template <class Matches, class Visit>
  bool scan(WriteStamp expired, Matches matches, Visit visit);
  void index_all(WriteStamp expired);
  void make_room(WriteStamp expired);

  std::vector<Write> writes_;  // oldest first
  Range bounds_{~std::uint64_t{0}, 0};
  std::uint64_t address_bits_ = 0, length_bits_ = 0;  // the OR of all
  std::size_t indexed_ = 0;                           // so many of writes_ are in the tree, or expired
  RangeTree tree_;
  std::vector<Write> older_;  // kept between searches for its memory
};

}  // namespace gfsim::pto
