// The keys (memory, address) that a core has written. A key holds a rename tag for ever, so none is
// forgotten, and a core deadlocks before it has more of them than tags.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "support/mix.h"
#include "traces/flow/memory.h"
#include "traces/flow/range_tree.h"

namespace gfsim::pto {

class KeyTable {
 public:
  struct Key {
    Write latest;              // its range begins at the key's address
    std::uint64_t reach = 0;   // the last byte of the longest write
    std::uint32_t number = 0;  // 0 if the key was never written
    Memory memory = Memory::unnamed;
  };

  bool empty() const { return used_ == 0; }
  const Key& find(Memory memory, std::uint64_t address) { return slot(memory, address); }

  struct Written {
    std::uint32_t number;
    bool reaches_further;  // than every earlier write of the key
  };
  Written write(Memory memory, const Write& write) {
    if (used_ > mask_ / 2) grow();
    Key& key = slot(memory, write.region.range.first);
    const bool further = key.number == 0 || write.region.range.last > key.reach;
    if (further) key = {write, write.region.range.last, key.number != 0 ? key.number : ++used_, memory};
    key.latest = write;
    return {key.number, further};
  }

 private:
  Key& slot(Memory memory, std::uint64_t address) {
    // Fresh host pointers come in rising order. Keeping nearby pages in nearby slots spares a large table
    // most of its cache misses.
    constexpr std::uint64_t page_bytes = 4096, nearby = 32;
    const std::uint64_t page = address / page_bytes % nearby;
    // Addresses are mostly multiples of a large power of two, which one multiplication spreads badly.
    std::uint64_t hash = (address - page * page_bytes + static_cast<std::uint64_t>(memory)) * mix_step;
    hash = (hash ^ (hash >> 32)) * mix_step;
    for (std::size_t at = (hash >> 32) + page;; at += nearby + 1) {
      Key& key = slots_[at & mask_];
      if ((key.latest.region.range.first == address && key.memory == memory) || key.number == 0) return key;
    }
  }

  [[gnu::noinline]] void grow() {
    mask_ = 4 * slots_.size() - 1;
    for (const Key& key : std::exchange(slots_, std::vector<Key>(mask_ + 1)))
      if (key.number != 0) slot(key.memory, key.latest.region.range.first) = key;
  }

  std::size_t mask_ = 3;
  std::vector<Key> slots_ = std::vector<Key>(mask_ + 1);
  std::uint32_t used_ = 0;
};

}  // namespace gfsim::pto
