// Kernels are loops, whose records repeat but for their labels. This remembers what their texts decoded to.
#pragma once

#include <tsl/robin_map.h>

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "traces/read/shapes/backoff.h"
#include "traces/read/shapes/gap.h"
#include "traces/read/shapes/recent_hashes.h"

namespace gfsim::pto {

// Each record takes one turn: an `expect` that succeeds, a `find` or a `pass`. Results last until the next.
class RecordMemo {
 public:
  explicit RecordMemo(bool canonical) : canonical_(canonical) {}

  // Tries the record that came next the last time. If `text` starts with it, `text` is cut to that.
  const DecodedRecord* expect(std::string_view& text);
  // Where records follow no loop, looking for them costs more than it saves.
  bool paused() const { return backoff_.paused(); }
  const DecodedRecord* find(std::string_view text, std::span<const GapText> labels);
  void pass();

  // These are about the text that `find` has just not found.
  bool worth_remembering() const { return worth_remembering_; }
  void remember(std::string_view text, std::span<const GapText> labels, const DecodedRecord& record);

  std::size_t bytes() const { return arena_.bytes(); }

 private:
  struct Entry {
    std::span<const GapText> pieces;  // each is the text before a label; the last has no label after it
    std::uint64_t hash;
    std::size_t last_turn;
    DecodedRecord record;
  };

  bool take(Entry& entry, std::string_view& text) const;
  const DecodedRecord* take_turn(Entry* entry, bool expected);

  bool canonical_;
  std::uint64_t hash_ = 0;  // of the latest record
  bool worth_remembering_ = false;
  std::vector<Entry*> turns_;  // a ring of the latest records, with null for one that is not remembered
  std::size_t turn_ = 0, echoed_turn_ = 0;
  Backoff backoff_{25, 8};  // a loop shows only in its third or fourth round
  tsl::robin_map<std::uint64_t, Entry*> entries_;
  RecentHashes recent_pairs_;
  Arena arena_;
};

}  // namespace gfsim::pto
