// Operands repeat too, but for the digits of a tile's address or of a scalar's value.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

#include "traces/read/arena.h"
#include "traces/read/text_hash.h"

namespace gfsim::pto {

// The text of an object with no object inside it, cut around those digits.
struct OperandText {
  // Cuts out what follows the first "0x", unless it is so long that a tile there could pass 2^64.
  bool cut_address() {
    const std::size_t x = before.find('x');
    if (x == before.npos || before[x - 1] != '0') return false;
    std::size_t end = x + 1;
    for (unsigned digit = 0; (digit = hex_value(before[end])) < 16; ++end) address = address * 16 + digit;
    return end - (x + 1) < 16 && cut(x + 1, end);
  }

  // Cuts out the last string, if it is like a number.
  bool cut_value() {
    const std::size_t end = before.rfind('"');
    if (end == before.npos) return false;
    std::size_t start = end;
    while ((before[start - 1] >= '0' && before[start - 1] <= '9') || before[start - 1] == '.') --start;
    return before[start - 1] == '"' && cut(start, end);
  }

  // For text that is valid JSON: the key of the string that the digits end, and what it has before them.
  using Context = std::pair<std::string_view, std::string_view>;
  Context context() const;

  std::string_view before, digits, after;  // at first, `before` is the whole, from '{' to '}'
  std::uint64_t address = 0;

 private:
  static unsigned hex_value(char c) {
    static constexpr auto values = [] {
      std::array<std::uint8_t, 256> table{};
      table.fill(16);
      for (std::uint8_t i = 0; i < 16; ++i) table["0123456789abcdef"[i]] = table["0123456789ABCDEF"[i]] = i;
      return table;
    }();
    return values[static_cast<unsigned char>(c)];
  }

  bool cut(std::size_t start, std::size_t end) {
    if (start == end) return false;
    digits = before.substr(start, end - start);
    after = before.substr(end);
    before = before.substr(0, start);
    return true;
  }
};

inline OperandText::Context OperandText::context() const {
  const bool plain = before.find('\\') == before.npos;
  const auto quotes = std::ranges::count(before, '"');
  if (!plain || quotes < 3 || quotes % 2 == 0 || !after.starts_with('"')) return {};
  const std::size_t open = before.rfind('"'), key_end = before.rfind('"', open - 1);
  const std::size_t key_start = before.rfind('"', key_end - 1) + 1;
  const std::size_t colon = before.find_first_not_of(' ', key_end + 1);
  if (before[colon] != ':' || before.find_first_not_of(' ', colon + 1) != open) return {};
  return {before.substr(key_start, key_end - key_start), before.substr(open + 1)};
}

template <class Value>
class OperandMemo {
 public:
  const Value* find(const OperandText& text) const {
    const auto found = entries_.find(hash(text));
    if (found == entries_.end()) return nullptr;
    const Entry& entry = *found->second;
    return entry.after == text.after && entry.before == text.before ? &entry.value : nullptr;
  }

  void remember(const OperandText& text, const Value& value, Arena& arena) {
    const Entry& entry = arena.make<Entry>() = {arena.copy(text.before), arena.copy(text.after), value};
    entries_[hash(text)] = &entry;
  }

  void clear() { entries_.clear(); }

 private:
  struct Entry {
    std::string_view before, after;
    Value value;
  };

  static std::uint64_t hash(const OperandText& text) {
    return TextHash()(text.before) * 31 + TextHash()(text.after);
  }

  tsl::robin_map<std::uint64_t, const Entry*> entries_;
};

}  // namespace gfsim::pto
