#include "traces/flow/write_log.h"

#include <bit>

#include "support/mix.h"

namespace gfsim::pto {
namespace {

constexpr std::ptrdiff_t longest_scan = 64, first_group = 8, later_group = 32;

// `writes` are youngest first. Mostly they are few and all unlike, which one word of hashes can tell.
[[gnu::noinline]] void drop_replaced(std::vector<Write>& writes) {
  if (std::ssize(writes) > longest_scan) {
    std::ranges::stable_sort(writes, {}, &Write::region);
    writes.erase(std::ranges::unique(writes, {}, &Write::region).begin(), writes.end());
    return;
  }
  std::uint64_t hashes = 0;
  auto kept = writes.begin();
  for (const Write& write : writes) {
    const std::uint64_t hash = std::uint64_t{1}
                               << ((write.region.range.first * 3 + write.region.range.last) * mix_step >> 58);
    if ((hashes & hash) == 0 || std::ranges::find(writes.begin(), kept, write.region, &Write::region) == kept)
      *kept++ = write;
    hashes |= hash;
  }
  writes.erase(kept, writes.end());
}

}  // namespace

// Visits the newest writes that `matches`, youngest first, until `visit` returns true. Returns whether the
// search is over; if not, every write that it did not see is in the tree.
template <class Matches, class Visit>
bool WriteLog::scan(WriteStamp expired, Matches matches, Visit visit) {
  const auto unindexed = writes_.begin() + static_cast<std::ptrdiff_t>(indexed_);
  const auto end = writes_.end() - std::min(writes_.end() - unindexed, longest_scan);
  // Several writes are tested at a time, with no branch on each for the processor to guess.
  for (auto next = writes_.end(); next != end && next[-1].stamp > expired;) {
    const std::ptrdiff_t count = std::min(next - end, next == writes_.end() ? first_group : later_group);
    unsigned matching = 0;
    for (auto write = next - count; write != next; ++write)
      matching = 2 * matching + (unsigned{write->stamp > expired} & matches(write->region));
    for (; matching != 0; matching &= matching - 1)
      if (visit(next[-1 - std::countr_zero(matching)])) return true;
    next -= count;
  }
  if (end == writes_.begin() || end[-1].stamp <= expired) return true;
  if (end != unindexed) index_all(expired);
  return false;
}

void WriteLog::find_producers(const Region& read, const Footprints& footprints, WriteStamp expired,
                              std::vector<Write>& found) {
  found.clear();
  const auto is_last_producer = [&](const Write& write) {
    const bool covers = write.region.plainly_covers(read);
    if (!covers && !footprints.meet(write.region, read)) return false;
    found.push_back(write);
    return covers || (write.region.has_gaps() && footprints.covers(write.region, read));
  };
  const auto overlaps = [range = read.range](const Region& region) {
    return unsigned{region.range.first <= range.last} & unsigned{range.first <= region.range.last};
  };
  if (!scan(expired, overlaps, is_last_producer)) {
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
  const auto begins_there = [&](const Region& region) { return unsigned{region.range.first == address}; };
  const bool over = scan(expired, begins_there, [&](const Write& write) {
    youngest = write.stamp;
    return true;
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
