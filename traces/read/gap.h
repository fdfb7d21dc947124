// Records of one kind differ in a few places only: the gaps in their text.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "traces/record.h"

namespace gfsim::pto {

enum class Gap : std::uint8_t {
  none,
  // Labels: numbers on which nothing else in a record depends.
  sequence,
  block,
  cycles,  // which some producers add; its value is not used
  // The other numbers, which only documents have.
  hashed_block,
  issue_time,
  source_line,
  source_column,
  dependency,
  result,
  // What a string holds.
  address,
  word,
  // Operands: objects, with gaps of their own. An idle one says nothing about the operation.
  input,
  output,
  scalar,
  idle
};

inline constexpr std::size_t label_count = 3;
constexpr bool is_label(Gap gap) { return gap != Gap::none && gap <= Gap::cycles; }
constexpr bool is_operand(Gap gap) { return gap >= Gap::input; }

struct Filling {
  std::string_view text;
  std::uint64_t number = 0;
};

// `part` lies within `text`.
inline std::string_view text_before(std::string_view text, std::string_view part) {
  return {text.begin(), part.begin()};
}
inline std::string_view text_after(std::string_view text, std::string_view part) {
  return {part.end(), text.end()};
}

// Each of these moves `text` past what it names, or returns false and leaves it. They take only what is valid
// in the gap whatever surrounds it, and is its own RFC 8785 form.

inline bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (text.size() < prefix.size() || std::memcmp(text.data(), prefix.data(), prefix.size()) != 0)
    return false;
  text.remove_prefix(prefix.size());
  return true;
}

inline bool take_filling(std::string_view& text, std::size_t length, std::uint64_t number, Filling& filling) {
  filling = {{text.begin(), text.begin() + length}, number};
  text.remove_prefix(length);
  return length > 0;
}

inline bool take_number(std::string_view& text, Gap gap, Filling& filling) {
  const std::size_t max_digits = gap == Gap::block || gap == Gap::hashed_block ? 9 : 14;  // within all limits
  std::size_t count = 0;
  std::uint64_t number = 0;
  for (; count < text.size() && text[count] >= '0' && text[count] <= '9'; ++count)
    number = number * 10 + (text[count] - '0');
  return (count <= 1 || (count <= max_digits && text[0] != '0')) &&
         take_filling(text, count, number, filling);
}

// The digits of an address at which no tile can pass 2^64.
inline bool take_address(std::string_view& text, Filling& filling) {
  static constexpr auto values = [] {
    std::array<std::uint8_t, 256> table{};
    table.fill(16);
    for (std::uint8_t i = 0; i < 16; ++i) table["0123456789abcdef"[i]] = table["0123456789ABCDEF"[i]] = i;
    return table;
  }();
  std::size_t count = 0;
  std::uint64_t address = 0;
  for (; count < text.size() && values[static_cast<unsigned char>(text[count])] < 16; ++count)
    address = address * 16 + values[static_cast<unsigned char>(text[count])];
  return count <= 16 && address <= ~max_tile_bytes && take_filling(text, count, address, filling);
}

// Printable ASCII that needs no escape.
inline bool take_word(std::string_view& text, Filling& filling) {
  const auto plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  std::size_t count = 0;
  while (count < text.size() && plain(text[count])) ++count;
  return take_filling(text, count, 0, filling);
}

}  // namespace gfsim::pto
