#include "traces/read/record_memo.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "traces/read/text_hash.h"

namespace gfsim::pto {
namespace {

constexpr std::size_t turns_kept = std::size_t{1} << 14;

// Unlike string_view::find, this does not stop at each of the many quotes.
std::size_t find_quoted_key(std::string_view text, std::string_view key) {
  const void* const found = memmem(text.data(), text.size(), key.data(), key.size());
  return found == nullptr ? text.npos
                          : static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
}

}  // namespace

inline void RecordMemo::Label::read_digits(std::string_view text) {
  std::size_t count = 0;
  std::uint64_t number = 0;
  for (; count < text.size() && text[count] >= '0' && text[count] <= '9'; ++count)
    number = number * 10 + (text[count] - '0');
  const bool valid = count <= 1 || (count <= max_digits && text[0] != '0');
  digits = text.substr(0, valid ? count : 0);
  value = number;
}

inline void RecordMemo::Label::locate(std::string_view text) {
  digits = {};
  if (!expected) return;
  const auto is_at = [&](std::size_t at) {
    return at < text.size() && text.substr(at).starts_with(quoted_key);
  };
  if (!is_at(from_start)) {
    from_start = is_at(text.size() - from_end) ? text.size() - from_end : find_quoted_key(text, quoted_key);
    if (from_start == text.npos) return;
  }
  from_end = text.size() - from_start;
  std::size_t at = from_start + quoted_key.size();
  while (at < text.size() && (text[at] == ':' || text[at] == ' ')) ++at;
  read_digits(text.substr(at));
}

// Whether the digits are all of the label's value, and not those of a nested member of the same name.
bool RecordMemo::Label::is_top_level(std::string_view text) const {
  if (digits.empty()) return true;
  const std::string_view before = text.substr(1, from_start - 1);
  const std::string_view after(digits.data() + digits.size(), text.data() + text.size());
  if (!expected || before.ends_with('\\') || after[0] == '.' || after[0] == 'e' || after[0] == 'E') {
    return false;
  }
  if (before.find('{') == text.npos || after.find('}') == after.size() - 1) return true;
  return text.find('\\') == text.npos && find_quoted_key(before, quoted_key) == text.npos &&
         find_quoted_key(after, quoted_key) == text.npos;
}

// Where records follow no loop, looking for them costs more than it saves, so the memo rests for a while.
inline void RecordMemo::judge_trial() {
  constexpr std::size_t trial_length = 2048, patience = 10;  // a long loop shows only in its third round
  if (++trial_turns_ < trial_length) return;
  failed_trials_ = trial_successes_ < trial_length / 4 ? failed_trials_ + 1 : 0;
  if (failed_trials_ >= patience) resting_turns_ = 15 * trial_length;
  trial_turns_ = trial_successes_ = 0;
}

inline const DecodedRecord* RecordMemo::take_turn(Entry* entry) {
  judge_trial();
  if (turns_.size() < turns_kept) turns_.emplace_back();
  turns_[turn_++ % turns_kept] = entry;
  ++echoed_turn_;
  if (entry == nullptr) return nullptr;
  entry->last_turn = turn_ - 1;
  put_labels(entry->record);
  return &entry->record;
}

const DecodedRecord* RecordMemo::expect(std::string_view& text) {
  Entry* const entry =
      resting_turns_ == 0 && echoed_turn_ < turn_ ? turns_[echoed_turn_ % turns_kept] : nullptr;
  if (entry == nullptr) return nullptr;
  block_.digits = sequence_.digits = {};
  std::string_view rest = text;
  for (std::size_t i = 0; rest.starts_with(entry->pieces[i]); ++i) {
    rest.remove_prefix(entry->pieces[i].size());
    if (i == entry->labels.size() || entry->labels[i] == nullptr) {
      text.remove_suffix(rest.size());
      hash_ = entry->hash;
      ++trial_successes_;
      return take_turn(entry);
    }
    entry->labels[i]->read_digits(rest);
    if (entry->labels[i]->digits.empty()) break;
    rest.remove_prefix(entry->labels[i]->digits.size());
  }
  return nullptr;
}

inline void RecordMemo::cut_at_labels(std::string_view text) {
  labels_ = {};
  std::size_t count = 0;
  for (Label* label : {&block_, &sequence_, &cycles_}) {
    label->locate(text);
    if (label->digits.empty()) continue;
    std::size_t place = count++;
    for (; place > 0 && labels_[place - 1]->from_start > label->from_start; --place)
      labels_[place] = labels_[place - 1];
    labels_[place] = label;
  }
  pieces_ = {};
  const char* start = text.data();
  for (std::size_t i = 0; i < count; ++i) {
    pieces_[i] = {start, static_cast<std::size_t>(labels_[i]->digits.data() - start)};
    start = labels_[i]->digits.data() + labels_[i]->digits.size();
  }
  pieces_[count] = {start, text.data() + text.size()};
}

const DecodedRecord* RecordMemo::find(std::string_view text) {
  cut_at_labels(text);
  if (resting_turns_ > 0) {
    --resting_turns_;
    worth_remembering_ = false;
    return nullptr;
  }
  const std::uint64_t previous = std::exchange(hash_, 0);
  for (const std::string_view piece : pieces_) {
    if (!piece.empty()) hash_ = hash_ * 31 + TextHash()(piece);
  }
  const auto found = entries_.find(hash_);
  if (found != entries_.end() && found->second->pieces == pieces_) {
    echoed_turn_ = found->second->last_turn;
    return take_turn(found->second);
  }
  // A record that only comes back at random is put together from its operands more quickly than it is found.
  worth_remembering_ = sightings_.again(previous * 31 + hash_);
  return take_turn(nullptr);
}

void RecordMemo::put_labels(DecodedRecord& record) const {
  if (!block_.digits.empty()) record.block = block_.value;
  if (!sequence_.digits.empty()) record.sequence = sequence_.value;
}

bool RecordMemo::confirm_labels(std::string_view text, const DecodedRecord& record) {
  sequence_.expected = record.sequence.has_value();
  block_.expected = record.block.has_value() && share_between_blocks_;
  cycles_.expected = record.has_cycles;
  return sequence_.is_top_level(text) && block_.is_top_level(text) && cycles_.is_top_level(text);
}

void RecordMemo::remember(const DecodedRecord& record) {
  if (!worth_remembering_) return;
  Entry& entry = arena_.make<Entry>();
  std::ranges::transform(pieces_, entry.pieces.begin(),
                         [&](std::string_view piece) { return arena_.copy(piece); });
  entry.labels = labels_;
  entry.hash = hash_;
  entry.last_turn = turn_ - 1;
  entry.record = record;
  // A document is mostly in its canonical form already.
  const auto keep = [&](std::string_view part, std::string_view likely) {
    return part == likely ? likely : arena_.copy(part);
  };
  entry.record.canonical_head = keep(record.canonical_head, entry.pieces[0]);
  entry.record.canonical_tail = keep(record.canonical_tail, entry.pieces[1]);
  entries_[hash_] = turns_[entry.last_turn % turns_kept] = &entry;
}

void RecordMemo::clear() {
  entries_.clear();
  turns_.clear();
  turn_ = echoed_turn_ = 0;
  arena_ = {};
}

}  // namespace gfsim::pto
