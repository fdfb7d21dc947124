// Kernels are loops, whose records repeat but for their labels. This remembers what their texts decoded to.
#pragma once

#include <tsl/robin_map.h>

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "traces/read/decoded_record.h"
#include "traces/read/gap.h"
#include "traces/read/sightings.h"
#include "traces/read/trial.h"

namespace gfsim::pto {

// A record's text around the digits of its labels. If it has fewer, the last are `none` and empty.
struct LabelledText {
  std::array<std::string_view, label_count + 1> pieces;
  std::array<Gap, label_count> labels;
};

// Each record takes one turn: an `expect` that succeeds, a `find` or a `pass`. Results last until the next.
class RecordMemo {
 public:
  // Tries the record that came next the last time. If `text` starts with it, `text` is cut to that.
  const DecodedRecord* expect(std::string_view& text);
  // Where records follow no loop, looking for them costs more than it saves.
  bool resting() const { return trial_.resting(); }
  const DecodedRecord* find(std::string_view text, const LabelledText& cut);
  void pass();

  // These are about the text that the last turn did not find.
  bool worth_remembering() const { return worth_remembering_; }
  void remember(const LabelledText& cut, const DecodedRecord& record);

  bool full() const { return arena_.bytes() >= std::size_t{8} << 20; }
  void clear();

 private:
  struct Entry {
    LabelledText cut;
    std::uint64_t hash;
    std::size_t last_turn;
    DecodedRecord record;

    bool take(std::string_view& text);
  };

  const DecodedRecord* take_turn(Entry* entry, bool expected);

  std::uint64_t hash_ = 0;  // of the latest record
  bool worth_remembering_ = false;
  std::vector<Entry*> turns_;  // a ring of the latest records, with null for one that is not remembered
  std::size_t turn_ = 0, echoed_turn_ = 0;
  Trial trial_{25, 8};  // a loop shows only in its third or fourth round
  tsl::robin_map<std::uint64_t, Entry*> entries_;
  Sightings sightings_;
  Arena arena_;
};

}  // namespace gfsim::pto
