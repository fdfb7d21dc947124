#include "traces/flow/write_log.h"

namespace gfsim::pto {
namespace {

constexpr std::ptrdiff_t longest_scan = 64;

[[gnu::noinline]] void drop_replaced(std::vector<RangeWrite>& writes) {
  std::ranges::sort(writes, [](const RangeWrite& a, const RangeWrite& b) {
    return a.range != b.range ? a.range < b.range : a.stamp > b.stamp;
  });
  writes.erase(std::ranges::unique(writes, {}, &RangeWrite::range).begin(), writes.end());
}

}  // namespace

// Visits the newest writes, youngest first, until `visit` returns true. Returns whether the search is
// over; if not, every write that it did not see is in the tree.
template <class Visit>
bool WriteLog::scan(WriteStamp expired, Visit visit) {
  const auto unindexed = writes_.begin() + static_cast<std::ptrdiff_t>(indexed_);
  const auto end = writes_.end() - std::min(writes_.end() - unindexed, longest_scan);
  for (auto write = writes_.rbegin(); write.base() != end; ++write)
    if (write->stamp <= expired || visit(*write)) return true;
  if (end == writes_.begin() || end[-1].stamp <= expired) return true;
  if (end != unindexed) index_all(expired);
  return false;
}

WriteStamp WriteLog::find_nesting(Range read, WriteStamp expired, std::vector<RangeWrite>& inside) {
  inside.clear();
  WriteStamp container = expired;
  const bool over = scan(expired, [&](const RangeWrite& write) {
    if (write.range.first > read.last || write.range.last < read.first) return false;
    if (write.range.contains(read))
      container = write.stamp;
    else if (read.contains(write.range))
      inside.push_back(write);
    return container != expired;
  });
  const bool scan_found_some = !inside.empty();
  if (!over) {
    container = tree_.youngest_containing(read, expired);
    tree_.find_inside(read, container, inside);
  }
  if (scan_found_some && inside.size() > 1) drop_replaced(inside);
  return container;
}

RangeWrite WriteLog::youngest_at(std::uint64_t address, WriteStamp expired) {
  RangeWrite youngest{{address, address}, expired};
  const bool over = scan(expired, [&](const RangeWrite& write) {
    if (write.range.first == address) youngest = write;
    return youngest.stamp != expired;
  });
  if (!over) youngest.stamp = tree_.youngest_at(address, expired);
  return youngest;
}

[[gnu::noinline]] void WriteLog::index_all(WriteStamp expired) {
  // Starting afresh when most of the tree has expired costs less than deleting from it.
  if (tree_.size() > 2 * writes_.size()) {
    tree_.clear();
    indexed_ = 0;
  }
  for (; indexed_ < writes_.size(); ++indexed_)
    if (writes_[indexed_].stamp > expired) tree_.insert(writes_[indexed_]);
}

[[gnu::noinline]] void WriteLog::make_room(WriteStamp expired) {
  const auto live = std::ranges::upper_bound(writes_, expired, {}, &RangeWrite::stamp);
  indexed_ -= std::min(indexed_, static_cast<std::size_t>(live - writes_.begin()));
  writes_.erase(writes_.begin(), live);
  writes_.reserve(
      std::max<std::size_t>(2 * writes_.size(), std::min<std::size_t>(2 * writes_.capacity() + 8, 64)));
}

}  // namespace gfsim::pto
