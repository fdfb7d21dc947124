#include "traces/read/record_memo.h"

#include <algorithm>
#include <utility>

#include "traces/read/text_hash.h"

namespace gfsim::pto {
namespace {

constexpr std::size_t turns_kept = std::size_t{1} << 14;

}  // namespace

// Cuts `text` to this record and takes its labels, if it starts with it.
inline bool RecordMemo::Entry::take(std::string_view& text) {
  std::string_view rest = text;
  for (std::size_t i = 0; take_prefix(rest, cut.pieces[i]); ++i) {
    if (i == label_count || cut.labels[i] == Gap::none) {
      text.remove_suffix(rest.size());
      return true;
    }
    Filling label;
    if (!take_number(rest, cut.labels[i], label)) break;
    if (cut.labels[i] == Gap::sequence) record.sequence = label.number;
    if (cut.labels[i] == Gap::block) record.block = label.number;
  }
  return false;
}

inline const DecodedRecord* RecordMemo::take_turn(Entry* entry, bool expected) {
  trial_.count(expected);
  if (turns_.size() < turns_kept) turns_.emplace_back();
  turns_[turn_++ % turns_kept] = entry;
  ++echoed_turn_;
  if (entry == nullptr) return nullptr;
  entry->last_turn = turn_ - 1;
  return &entry->record;
}

[[gnu::flatten]] const DecodedRecord* RecordMemo::expect(std::string_view& text) {
  Entry* const entry = !resting() && echoed_turn_ < turn_ ? turns_[echoed_turn_ % turns_kept] : nullptr;
  if (entry == nullptr || !entry->take(text)) return nullptr;
  hash_ = entry->hash;
  return take_turn(entry, true);
}

const DecodedRecord* RecordMemo::find(std::string_view text, const LabelledText& cut) {
  const std::uint64_t previous = std::exchange(hash_, 0);
  for (const std::string_view piece : cut.pieces) {
    if (!piece.empty()) hash_ = hash_ * 31 + TextHash()(piece);
  }
  if (const auto found = entries_.find(hash_); found != entries_.end() && found->second->take(text)) {
    echoed_turn_ = found->second->last_turn;
    return take_turn(found->second, false);
  }
  // A record that only comes back at random is assembled as quickly as it is found.
  worth_remembering_ = sightings_.again(previous * 31 + hash_);
  return take_turn(nullptr, false);
}

void RecordMemo::pass() {
  worth_remembering_ = false;
  if (resting())
    trial_.count(false);
  else
    take_turn(nullptr, false);
}

void RecordMemo::remember(const LabelledText& cut, const DecodedRecord& record) {
  if (!record.dependencies.empty()) return;  // the same text would mean other distances further on
  Entry& entry = arena_.make<Entry>(cut, hash_, turn_ - 1, record);
  for (std::string_view& piece : entry.cut.pieces) piece = arena_.copy(piece);
  // A document is mostly in its canonical form already.
  const auto keep = [&](std::string_view part, std::string_view likely) {
    return part == likely ? likely : arena_.copy(part);
  };
  entry.record.canonical_head = keep(record.canonical_head, entry.cut.pieces[0]);
  entry.record.canonical_tail = keep(record.canonical_tail, entry.cut.pieces[1]);
  entries_[hash_] = turns_[entry.last_turn % turns_kept] = &entry;
}

void RecordMemo::clear() {
  entries_.clear();
  turns_.clear();
  turn_ = echoed_turn_ = 0;
  arena_ = {};
}

}  // namespace gfsim::pto
