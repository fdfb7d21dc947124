// Traces repeat few records, but for their labels. This remembers what the text of each one decoded to.
#pragma once

#include <tsl/robin_map.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "traces/read/arena.h"
#include "traces/record.h"

namespace gfsim::pto {

struct DecodedRecord {
  const Operation* operation = nullptr;
  const Annotations* annotations = nullptr;
  std::optional<std::uint64_t> sequence, block;
  std::uint32_t newlines = 0;
  // Canonical documents only: the record's RFC 8785 form before and after the value of its sequence_id.
  std::string_view canonical_head, canonical_tail;
  bool repeatable = true;  // false if the same text would mean something else further on
};

class RecordMemo {
 public:
  // The record that `text` holds, if one that differs at most in the digits of its labels was remembered.
  // The result lasts until the next call.
  const DecodedRecord* find(std::string_view text);
  // Takes what the valid JSON `text` decoded to, after `find` has failed on it.
  void remember(std::string_view text, const DecodedRecord& record);

  // Whether records that differ in block_idx are the same otherwise.
  void share_between_blocks(bool share) { share_between_blocks_ = share; }
  bool full() const;
  void clear();

 private:
  // A key whose value changes from record to record, and where it was last time.
  struct Label {
    std::string_view quoted_key;
    bool expected = false;
    std::size_t from_start = 0, from_end = 0;
    std::string_view digits;  // empty if not found
    std::uint64_t value = 0;

    void locate(std::string_view text);
    bool is_top_level(std::string_view text, bool record_has_it) const;
  };
  using Pieces = std::array<std::string_view, 3>;  // a record's text around the digits of its labels
  struct Entry {
    Pieces pieces;
    DecodedRecord record;
  };

  Label sequence_{"\"sequence_id\""}, block_{"\"block_idx\""};
  bool share_between_blocks_ = true;
  Pieces pieces_;
  std::uint64_t hash_ = 0;
  tsl::robin_map<std::uint64_t, Entry*> entries_;
  Arena arena_;
};

}  // namespace gfsim::pto
