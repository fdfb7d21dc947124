#include "traces/flow/write_log.h"

namespace gfsim::pto {
namespace {

constexpr std::ptrdiff_t longest_scan = 64;

[[gnu::noinline]] void drop_replaced(std::vector<Write>& writes) {
  std::ranges::sort(writes, [](const Write& a, const Write& b) {
    return a.region != b.region ? a.region < b.region : a.stamp > b.stamp;
  });
  writes.erase(std::ranges::unique(writes, {}, &Write::region).begin(), writes.end());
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

void WriteLog::find_producers(const Region& read, const Footprints& footprints, WriteStamp expired,
                              std::vector<Write>& found) {
  found.clear();
  const auto is_last_producer = [&](const Write& write) {
    if (!write.region.range.overlaps(read.range)) return false;
    const bool covers = write.region.plainly_covers(read);
    if (!covers && !footprints.meet(write.region, read)) return false;
    found.push_back(write);
    return covers || (write.region.has_gaps() && footprints.covers(write.region, read));
  };
  if (!scan(expired, is_last_producer)) {
    const WriteStamp container = tree_.youngest_containing(read.range, expired);
    older_.clear();
    tree_.find_overlapping(read.range, container == expired ? expired : container - 1, older_);
    std::ranges::sort(older_, std::greater(), &Write::stamp);
    for (const Write& write : older_)
      if (is_last_producer(write)) break;
  }
  if (found.size() > 1) drop_replaced(found);
}

WriteStamp WriteLog::youngest_at(std::uint64_t address, WriteStamp expired) {
  WriteStamp youngest = expired;
  const bool over = scan(expired, [&](const Write& write) {
    if (write.region.range.first == address) youngest = write.stamp;
    return youngest != expired;
  });
  return over ? youngest : tree_.youngest_at(address, expired);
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
  const auto live = std::ranges::upper_bound(writes_, expired, {}, &Write::stamp);
  indexed_ -= std::min(indexed_, static_cast<std::size_t>(live - writes_.begin()));
  writes_.erase(writes_.begin(), live);
  writes_.reserve(
      std::max<std::size_t>(2 * writes_.size(), std::min<std::size_t>(2 * writes_.capacity() + 8, 64)));
}

}  // namespace gfsim::pto
