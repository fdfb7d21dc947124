// Traces repeat few records, but for their labels. This remembers what the text of each one decoded to.
#pragma once

#include <tsl/robin_map.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "traces/read/arena.h"
#include "traces/read/sightings.h"
#include "traces/record.h"

namespace gfsim::pto {

struct DecodedRecord {
  const Operation* operation = nullptr;
  const Annotations* annotations = nullptr;
  std::optional<std::uint64_t> sequence, block;
  std::uint32_t newlines = 0;
  // Canonical documents only: the record's RFC 8785 form before and after the value of its sequence_id.
  std::string_view canonical_head, canonical_tail;
  bool has_cycles = false;  // which some producers add; its value is not used
  bool repeatable = true;   // false if the same text would mean something else further on
};

// The labels are sequence_id, block_idx and cycles.
inline constexpr std::size_t label_count = 3;
// A record's text around the digits of its labels. The pieces that it has no need for are empty.
using RecordPieces = std::array<std::string_view, label_count + 1>;

class RecordMemo {
 public:
  // These two find a record that differs from a remembered one at most in the digits of its labels. The
  // result lasts until the next call. `expect` tries only the one that came next the last time, as kernels
  // are loops; it takes any text that starts with the record, and cuts it to that.
  const DecodedRecord* expect(std::string_view& text);
  const DecodedRecord* find(std::string_view text);

  // These are about the text that `find` last failed on.
  bool worth_remembering() const { return worth_remembering_; }
  const RecordPieces& pieces() const { return pieces_; }
  void put_labels(DecodedRecord& record) const;
  // Given what the text decoded to as a whole: was it cut at its own labels, and nowhere else?
  bool confirm_labels(std::string_view text, const DecodedRecord& record);
  void remember(const DecodedRecord& record);

  // Whether records that differ in block_idx are the same otherwise.
  void share_between_blocks(bool share) { share_between_blocks_ = share; }
  bool full() const { return arena_.bytes() >= std::size_t{8} << 20; }
  void clear();

 private:
  // A key whose value changes from record to record, and where it was last time.
  struct Label {
    std::string_view quoted_key;
    std::size_t max_digits;  // fewer than could exceed its limit
    bool expected = false;
    std::size_t from_start = 0, from_end = 0;
    std::string_view digits;  // empty if not found
    std::uint64_t value = 0;

    void read_digits(std::string_view text);
    void locate(std::string_view text);
    bool is_top_level(std::string_view text) const;
  };
  struct Entry {
    RecordPieces pieces;
    std::array<Label*, label_count> labels;  // between the pieces; null if there are fewer
    std::uint64_t hash;
    std::size_t last_turn;
    DecodedRecord record;
  };

  void judge_trial();
  void cut_at_labels(std::string_view text);
  const DecodedRecord* take_turn(Entry* entry);

  Label sequence_{"\"sequence_id\"", 15}, block_{"\"block_idx\"", 9}, cycles_{"\"cycles\"", 15};
  bool share_between_blocks_ = true;
  RecordPieces pieces_;
  std::array<Label*, label_count> labels_{};
  std::uint64_t hash_ = 0;
  bool worth_remembering_ = false;
  std::vector<Entry*> turns_;  // a ring of the latest records, with null for one that is not remembered
  std::size_t turn_ = 0, echoed_turn_ = 0;
  std::size_t trial_turns_ = 0, trial_successes_ = 0, failed_trials_ = 0, resting_turns_ = 0;
  tsl::robin_map<std::uint64_t, Entry*> entries_;
  Sightings sightings_;
  Arena arena_;
};

}  // namespace gfsim::pto
