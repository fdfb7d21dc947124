// Every byte of one memory that was ever written.
#pragma once

#include <map>
#include <vector>

#include "traces/flow/region.h"

namespace gfsim::pto {

// Most runs never ask, so ranges are only sorted and joined when a question comes.
class WrittenBytes {
 public:
  void add(Range range) { unsorted_.push_back(range); }
  bool overlaps(Range range);

 private:
  void join(Range range);

  std::vector<Range> unsorted_;
  std::map<std::uint64_t, std::uint64_t> first_by_last_;  // disjoint ranges
};

}  // namespace gfsim::pto
