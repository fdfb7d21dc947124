// Operands repeat too, but for the digits of a tile's address or of a scalar's value.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace gfsim::pto {

inline bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// The text of an object, from its '{' to its '}', with a hole where those digits are.
struct OperandPattern {
  enum class Hole : std::uint8_t { none, address, value };
  struct Filling {
    std::string_view digits;
    std::uint64_t address = 0;
  };

  // The hole is what follows the first "0x", or else the last string if that is like a number.
  static OperandPattern of(std::string_view object);

  // Moves `text` past an object of this pattern, if it starts with one.
  bool take(std::string_view& text, Filling& filling) const {
    std::string_view rest = text;
    if (!take_prefix(rest, before)) return false;
    if (hole != Hole::none) {
      filling = hole == Hole::address ? leading_address(rest) : leading_value(rest);
      rest.remove_prefix(filling.digits.size());
      if (filling.digits.empty() || !take_prefix(rest, after)) return false;
    }
    text = rest;
    return true;
  }

  // For valid JSON: the key of the string that the hole ends, and what that string has before the hole.
  using Context = std::pair<std::string_view, std::string_view>;
  Context context() const;

  std::string_view before, after;
  Hole hole = Hole::none;

 private:
  // At most 15 digits, so that no tile there can pass 2^64.
  static Filling leading_address(std::string_view text) {
    static constexpr auto values = [] {
      std::array<std::uint8_t, 256> table{};
      table.fill(16);
      for (std::uint8_t i = 0; i < 16; ++i) table["0123456789abcdef"[i]] = table["0123456789ABCDEF"[i]] = i;
      return table;
    }();
    std::uint64_t address = 0;
    std::size_t count = 0;
    for (; count < text.size() && values[static_cast<unsigned char>(text[count])] < 16; ++count) {
      address = address * 16 + values[static_cast<unsigned char>(text[count])];
    }
    return {text.substr(0, count < 16 ? count : 0), address};
  }

  static Filling leading_value(std::string_view text) {
    std::size_t count = 0;
    while (count < text.size() && ((text[count] >= '0' && text[count] <= '9') || text[count] == '.')) ++count;
    return {text.substr(0, count)};
  }
};

}  // namespace gfsim::pto
