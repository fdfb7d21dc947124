#pragma once

#include <utility>

#include "sim/kernel/binding.h"
#include "support/mix.h"

namespace gfsim::providers {

// Entries by key, in the order of their last use.
class LruList {
 public:
  struct Outcome {
    Word misses = 0, written_back = 0;
    Time fetched = never;  // the latest of the entries that were hit; `never` if none was fetched
  };

  LruList(std::size_t entries, Word capacity)
      : most_(entries),
        capacity_(capacity),
        shift_(63 - static_cast<unsigned>(std::bit_width(entries))),
        entries_(entries + 1),
        buckets_(std::size_t{1} << (64 - shift_)) {}

  // `fetched` is when the entry was asked for, if it is new.
  void touch(Word key, Word size, bool dirties, Time fetched, Outcome& outcome) {
    Index index = link_to(key);
    if (index != 0) {
      unlink(index);
      const Time other = entries_[index].fetched;
      if (other != never && (outcome.fetched == never || other > outcome.fetched)) outcome.fetched = other;
    } else {
      ++outcome.misses;
      while (count_ == most_ || (count_ > 0 && size_ + size > capacity_))
        outcome.written_back += drop_oldest();
      index = add(key, size, fetched);
    }
    Entry& entry = entries_[index];
    entry.dirty = entry.dirty || dirties;
    entry.older = std::exchange(entries_[0].older, index);
    entry.newer = 0;
    entries_[entry.older].newer = index;
  }

 private:
  // Entry 0 closes the ring: after it comes the oldest, and before it the newest.
  using Index = std::uint32_t;
  struct Entry {
    Word key;
    Time fetched;
    std::uint32_t size;
    Index older, newer, chained;  // `chained` is the next in its bucket, or in the free list
    bool dirty;
  };

  Index& link_to(Word key) {
    Index* link = &buckets_[key * mix_step >> shift_];
    while (*link != 0 && entries_[*link].key != key) link = &entries_[*link].chained;
    return *link;
  }

  void unlink(Index index) {
    const Entry& entry = entries_[index];
    entries_[entry.older].newer = entry.newer;
    entries_[entry.newer].older = entry.older;
  }

  Index add(Word key, Word size, Time fetched) {
    ++count_;
    const Index index =
        free_ != 0 ? std::exchange(free_, entries_[free_].chained) : static_cast<Index>(count_);
    entries_[index] = {key, fetched, static_cast<std::uint32_t>(size), 0, 0, 0, false};
    link_to(key) = index;
    size_ += size;
    return index;
  }

  // Returns the size that must be written back.
  Word drop_oldest() {
    const Index index = entries_[0].newer;
    Entry& entry = entries_[index];
    unlink(index);
    link_to(entry.key) = entry.chained;
    entry.chained = std::exchange(free_, index);
    --count_;
    size_ -= entry.size;
    return entry.dirty ? entry.size : 0;
  }

  std::size_t most_, count_ = 0;
  Word capacity_, size_ = 0;
  unsigned shift_;
  Zeroed<Entry> entries_;
  Zeroed<Index> buckets_;
  Index free_ = 0;
};

}  // namespace gfsim::providers
