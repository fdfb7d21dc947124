// Records of one shape have the same text but for their values: the gaps in that text.
#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "traces/read/decoded_record.h"

namespace gfsim::pto {

enum class Gap : std::uint8_t {
  none,
  // Labels, on which nothing else in a record depends.
  sequence,
  block,
  line,
  ignored,  // a number or string in an extra field
  // Other whole numbers.
  issue_time,
  source_line,
  source_column,
  fifo_index,
  result,
  decimal_address,
  decimal_value,
  // What a string holds.
  address,
  word,
  opcode,
  dtype,
  tile_type,
  layout,
  // Lists of whole numbers.
  shape,
  strides,
  physical,
  dependencies,
  // Lists of objects, which have shapes of their own.
  inputs,
  outputs,
  scratch,
  scalars,
  operands
};

constexpr bool is_label(Gap gap) { return gap != Gap::none && gap <= Gap::ignored; }
constexpr bool is_in_quotes(Gap gap) { return gap >= Gap::address && gap <= Gap::layout; }
constexpr bool is_list(Gap gap) { return gap >= Gap::shape; }
constexpr bool is_list_of_objects(Gap gap) { return gap >= Gap::inputs; }

struct GapText {
  Gap gap;
  std::string_view text;
};

// `part` lies within `text`.
inline std::string_view text_before(std::string_view text, std::string_view part) {
  return {text.begin(), part.begin()};
}
inline std::string_view text_after(std::string_view text, std::string_view part) {
  return {part.end(), text.end()};
}

// Each of these moves `text` past what it names, or returns false and leaves it. They take only what is valid
// in the gap whatever surrounds it. With `canonical`, or no such parameter, it is also its own RFC 8785 form.

inline bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (text.size() < prefix.size() || std::memcmp(text.data(), prefix.data(), prefix.size()) != 0)
    return false;
  text.remove_prefix(prefix.size());
  return true;
}

// So few digits are within the limit of every field of this type.
template <class Whole>
bool take_number(std::string_view& text, Whole& number) {
  constexpr std::size_t max_digits = sizeof(Whole) == 4 ? 9 : 14;
  std::size_t count = 0;
  std::uint64_t value = 0;
  for (; count < text.size() && text[count] >= '0' && text[count] <= '9'; ++count)
    value = value * 10 + (text[count] - '0');
  if (count != 1 && (count == 0 || count > max_digits || text[0] == '0')) return false;
  number = static_cast<Whole>(value);
  text.remove_prefix(count);
  return true;
}

// Any whole number of 64 bits, as the unused shape of a tile may hold. One that does not fit becomes -1.
inline bool take_unused_dimension(std::string_view& text, std::int64_t& dimension) {
  const char *const first = text.data(), *const last = first + text.size();
  std::uint64_t large = 0;
  std::from_chars_result read = std::from_chars(first, last, dimension);
  if (read.ec != std::errc()) {
    read = std::from_chars(first, last, large);
    dimension = -1;
  }
  if (read.ec != std::errc() || text.starts_with('0') || text.starts_with("-0")) return false;
  text = {read.ptr, last};
  return true;
}

// The hex digits of an address at which no tile can pass 2^64.
inline bool take_address(std::string_view& text, std::uint64_t& address) {
  static constexpr auto values = [] {
    std::array<std::uint8_t, 256> table{};
    table.fill(16);
    for (std::uint8_t i = 0; i < 16; ++i) table["0123456789abcdef"[i]] = table["0123456789ABCDEF"[i]] = i;
    return table;
  }();
  std::size_t count = 0;
  std::uint64_t value = 0;
  for (; count < text.size() && values[static_cast<unsigned char>(text[count])] < 16; ++count)
    value = value * 16 + values[static_cast<unsigned char>(text[count])];
  if (count == 0 || count > 16 || value > ~max_tile_bytes) return false;
  address = value;
  text.remove_prefix(count);
  return true;
}

// Printable ASCII that needs no escape, up to the quote that ends it.
inline bool take_word(std::string_view& text) {
  const auto plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  std::size_t count = 0;
  while (count < text.size() && plain(text[count])) ++count;
  if (count == text.size() || text[count] != '"') return false;
  text.remove_prefix(count);
  return true;
}

// A word in its quotes, or a number with no exponent.
inline bool take_ignored(std::string_view& text, bool canonical) {
  std::string_view rest = text;
  const auto take_digits = [&](bool may_start_with_zero) {
    std::size_t count = 0;
    while (count < rest.size() && rest[count] >= '0' && rest[count] <= '9') ++count;
    const bool valid = count == 1 || (count > 1 && count <= 32 && (may_start_with_zero || rest[0] != '0'));
    rest.remove_prefix(count);
    return valid;
  };
  if (take_prefix(rest, "\"")) {
    if (!take_word(rest)) return false;
    rest.remove_prefix(1);
  } else if (canonical) {
    if (std::uint64_t number = 0; !take_number(rest, number)) return false;
  } else {
    take_prefix(rest, "-");
    if (!take_digits(false) || (take_prefix(rest, ".") && !take_digits(true))) return false;
  }
  text = rest;
  return true;
}

inline bool take_label(std::string_view& text, Gap gap, bool canonical, DecodedRecord& record) {
  if (gap == Gap::sequence) return take_number(text, record.sequence.emplace());
  if (gap == Gap::ignored) return take_ignored(text, canonical);
  return take_number(text, gap == Gap::block ? record.block : record.program_line);
}

}  // namespace gfsim::pto
