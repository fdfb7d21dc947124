#include "traces/write_log.h"

namespace gfsim::pto {
namespace {

constexpr std::size_t longest_scan = 64;

void drop_replaced(std::vector<RangeWrite>& writes) {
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
  const std::size_t end = writes_.size() - std::min(writes_.size() - indexed_, longest_scan);
  for (std::size_t i = writes_.size(); i-- > end;)
    if (writes_[i].stamp <= expired || visit(writes_[i])) return true;
  if (end == 0 || writes_[end - 1].stamp <= expired) return true;
  if (end > indexed_) index_all(expired);
  return false;
}

void WriteLog::find_nesting(Range read, WriteStamp expired, std::vector<RangeWrite>& found) {
  found.clear();
  WriteStamp container = expired;
  const bool over = scan(expired, [&](const RangeWrite& write) {
    if (write.range.first > read.last || write.range.last < read.first) return false;
    if (write.range.contains(read))
      container = write.stamp;
    else if (read.contains(write.range))
      found.push_back(write);
    return container != expired;
  });
  const std::size_t scanned = found.size();
  if (!over) {
    container = tree_.youngest_containing(read, expired);
    tree_.find_inside(read, container, found);
  }
  if (scanned > 0 && found.size() > 1) drop_replaced(found);
  if (container != expired) found.push_back({read, container});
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

void WriteLog::index_all(WriteStamp expired) {
  // Starting afresh when most of the tree has expired costs less than deleting from it.
  if (tree_.size() > 2 * writes_.size()) {
    tree_.clear();
    indexed_ = 0;
  }
  for (; indexed_ < writes_.size(); ++indexed_)
    if (writes_[indexed_].stamp > expired) tree_.insert(writes_[indexed_]);
}

void WriteLog::make_room(WriteStamp expired) {
  const auto live = std::ranges::upper_bound(writes_, expired, {}, &RangeWrite::stamp);
  indexed_ -= std::min(indexed_, static_cast<std::size_t>(live - writes_.begin()));
  writes_.erase(writes_.begin(), live);
  writes_.reserve(std::max<std::size_t>(2 * writes_.size(), 8));
}

}  // namespace gfsim::pto
