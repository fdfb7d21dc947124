#include "traces/read/record_memo.h"

#include <algorithm>
#include <cstring>

#include "traces/read/text_hash.h"

namespace gfsim::pto {
namespace {

constexpr std::size_t memo_bytes = std::size_t{8} << 20;
constexpr std::size_t max_label_digits = 9;  // fewer than can exceed the limit of either label

// Unlike string_view::find, this does not stop at each of the many quotes.
std::size_t find_quoted_key(std::string_view text, std::string_view key) {
  const void* const found = memmem(text.data(), text.size(), key.data(), key.size());
  return found == nullptr ? text.npos
                          : static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
}

}  // namespace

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

  const char *first = text.data() + from_start + quoted_key.size(), *const end = text.data() + text.size();
  while (first != end && (*first == ':' || *first == ' ')) ++first;
  const char* last = first;
  for (value = 0; last != end && *last >= '0' && *last <= '9'; ++last) value = value * 10 + (*last - '0');
  const auto count = static_cast<std::size_t>(last - first);
  if (count == 1 || (count > 1 && count <= max_label_digits && *first != '0')) digits = {first, count};
}

// Whether the digits are all of the label's value, and not those of a nested member of the same name.
bool RecordMemo::Label::is_top_level(std::string_view text, bool record_has_it) const {
  if (digits.empty()) return true;
  const std::string_view before = text.substr(1, from_start - 1);
  const std::string_view after(digits.data() + digits.size(), text.data() + text.size());
  if (!record_has_it || before.ends_with('\\') || after[0] == '.' || after[0] == 'e' || after[0] == 'E') {
    return false;
  }
  if (before.find('{') == text.npos || after.find('}') == after.size() - 1) return true;
  return text.find('\\') == text.npos && find_quoted_key(before, quoted_key) == text.npos &&
         find_quoted_key(after, quoted_key) == text.npos;
}

const DecodedRecord* RecordMemo::find(std::string_view text) {
  block_.locate(text);
  sequence_.locate(text);
  const char* const end = text.data() + text.size();
  auto first = block_.digits.empty() ? std::string_view(end, 0) : block_.digits;
  auto second = sequence_.digits.empty() ? std::string_view(end, 0) : sequence_.digits;
  if (second.data() < first.data()) std::swap(first, second);
  pieces_ = {std::string_view(text.data(), first.data()),
             std::string_view(first.data() + first.size(), second.data()),
             std::string_view(second.data() + second.size(), end)};
  hash_ = 0;
  for (const std::string_view piece : pieces_) hash_ = hash_ * 31 + TextHash()(piece);

  const auto found = entries_.find(hash_);
  if (found == entries_.end() || found->second->pieces != pieces_) return nullptr;
  DecodedRecord& record = found->second->record;
  if (!block_.digits.empty()) record.block = block_.value;
  if (!sequence_.digits.empty()) record.sequence = sequence_.value;
  return &record;
}

void RecordMemo::remember(std::string_view text, const DecodedRecord& record) {
  sequence_.expected = record.sequence.has_value();
  block_.expected = record.block.has_value() && share_between_blocks_;
  if (!record.repeatable || !sequence_.is_top_level(text, sequence_.expected) ||
      !block_.is_top_level(text, block_.expected)) {
    return;
  }
  Entry& entry = arena_.make<Entry>();
  std::ranges::transform(pieces_, entry.pieces.begin(),
                         [&](std::string_view piece) { return arena_.copy(piece); });
  entry.record = record;
  // A document is mostly in its canonical form already.
  const auto keep = [&](std::string_view part, std::string_view likely) {
    return part == likely ? likely : arena_.copy(part);
  };
  entry.record.canonical_head = keep(record.canonical_head, entry.pieces[0]);
  entry.record.canonical_tail = keep(record.canonical_tail, entry.pieces[1]);
  entries_[hash_] = &entry;
}

bool RecordMemo::full() const { return arena_.bytes() >= memo_bytes; }

void RecordMemo::clear() {
  entries_.clear();
  arena_ = {};
}

}  // namespace gfsim::pto
