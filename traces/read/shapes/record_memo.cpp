#include "traces/read/shapes/record_memo.h"

#include <algorithm>
#include <utility>

#include "traces/read/text_hash.h"

namespace gfsim::pto {
namespace {

constexpr std::size_t turns_kept = std::size_t{1} << 14;

// Calls `visit` with the text before each label, and with what follows the last.
template <class Visit>
void for_each_piece(std::string_view text, std::span<const GapText> labels, Visit visit) {
  for (const GapText& label : labels) {
    visit(label.gap, text_before(text, label.text));
    text = text_after(text, label.text);
  }
  visit(Gap::none, text);
}

}  // namespace

// Cuts `text` to this record and takes its labels, if it starts with it.
inline bool RecordMemo::take(Entry& entry, std::string_view& text) const {
  std::string_view rest = text;
  for (const auto& [label, before] : entry.pieces) {
    if (!take_prefix(rest, before) ||
        (label != Gap::none && !take_label(rest, label, canonical_, entry.record)))
      return false;
  }
  text.remove_suffix(rest.size());
  return true;
}

inline const DecodedRecord* RecordMemo::take_turn(Entry* entry, bool expected) {
  backoff_.count(expected);
  if (turns_.size() < turns_kept) turns_.emplace_back();
  turns_[turn_++ % turns_kept] = entry;
  ++echoed_turn_;
  if (entry == nullptr) return nullptr;
  entry->last_turn = turn_ - 1;
  return &entry->record;
}

[[gnu::flatten]] const DecodedRecord* RecordMemo::expect(std::string_view& text) {
  Entry* const entry = !paused() && echoed_turn_ < turn_ ? turns_[echoed_turn_ % turns_kept] : nullptr;
  if (entry == nullptr || !take(*entry, text)) return nullptr;
  hash_ = entry->hash;
  return take_turn(entry, true);
}

const DecodedRecord* RecordMemo::find(std::string_view text, std::span<const GapText> labels) {
  const std::uint64_t previous = std::exchange(hash_, 0);
  for_each_piece(text, labels, [&](Gap, std::string_view piece) { hash_ = hash_ * 31 + TextHash()(piece); });
  if (const auto found = entries_.find(hash_); found != entries_.end() && take(*found->second, text)) {
    echoed_turn_ = found->second->last_turn;
    return take_turn(found->second, false);
  }
  // A record that only comes back at random is scanned as quickly as it is found.
  worth_remembering_ = recent_pairs_.seen_before(previous * 31 + hash_);
  return take_turn(nullptr, false);
}

void RecordMemo::pass() {
  if (paused())
    backoff_.count(false);
  else
    take_turn(nullptr, false);
}

void RecordMemo::remember(std::string_view text, std::span<const GapText> labels,
                          const DecodedRecord& record) {
  const auto pieces = arena_.make_array<GapText>(labels.size() + 1);
  auto piece = pieces.begin();
  for_each_piece(text, labels,
                 [&](Gap label, std::string_view before) { *piece++ = {label, arena_.copy(before)}; });
  Entry& entry = arena_.make<Entry>(pieces, hash_, turn_ - 1, record);
  entries_[hash_] = turns_[entry.last_turn % turns_kept] = &entry;
}

}  // namespace gfsim::pto
