#include "traces/flow/written_bytes.h"

#include <algorithm>

namespace gfsim::pto {

bool WrittenBytes::overlaps(Range range) {
  for (const Range& added : unsorted_) join(added);
  unsorted_.clear();
  const auto next = first_by_last_.lower_bound(range.first);
  return next != first_by_last_.end() && next->second <= range.last;
}

void WrittenBytes::join(Range range) {
  auto next = first_by_last_.lower_bound(range.first);
  for (; next != first_by_last_.end() && next->second <= range.last; next = first_by_last_.erase(next))
    range = {std::min(range.first, next->second), std::max(range.last, next->first)};
  first_by_last_.emplace_hint(next, range.last, range.first);
}

}  // namespace gfsim::pto
