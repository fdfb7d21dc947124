#include "traces/write/canonical_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace gfsim::pto {

void append_digits(std::string& out, std::uint64_t number, int base) {
  std::array<char, 20> digits;
  const char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), number, base).ptr;
  out.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

void append_canonical(std::string& out, std::string_view text) {
  constexpr std::string_view escaped = "\"\\\b\f\n\r\t", letters = "\"\\bfnrt";
  out += '"';
  while (true) {
    const auto special =
        std::ranges::find_if(text, [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; });
    const auto plain = static_cast<std::size_t>(special - text.begin());
    out += text.substr(0, plain);
    if (special == text.end()) break;
    const std::size_t known = escaped.find(*special);
    out +=
        known == escaped.npos ? fmt::format("\\u{:04x}", int{*special}) : std::string{'\\', letters[known]};
    text.remove_prefix(plain + 1);
  }
  out += '"';
}

// ECMAScript's layout of the shortest digits that give the number back.
void append_canonical(std::string& out, double number) {
  if (number < 0) out += '-';
  std::array<char, 32> buffer;
  const std::string scientific(buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(),
                                                            std::abs(number), std::chars_format::scientific)
                                                  .ptr);
  std::string digits = scientific.substr(0, scientific.find('e'));
  const int exponent = std::stoi(scientific.substr(digits.size() + 1));
  if (exponent < -6 || exponent >= 21) {
    out += fmt::format("{}e{:+}", digits, exponent);
    return;
  }
  std::erase(digits, '.');
  if (exponent < 0) digits.insert(0, static_cast<std::size_t>(-exponent), '0');
  const auto point = static_cast<std::size_t>(std::max(exponent, 0)) + 1;
  if (digits.size() > point) digits.insert(point, 1, '.');
  digits.resize(std::max(digits.size(), point), '0');
  out += digits;
}

void append_canonical(std::string& out, std::int64_t number) {
  const auto magnitude = static_cast<std::uint64_t>(number);
  if (magnitude <= max_exact_integer) return append_digits(out, magnitude);
  append_canonical(out, static_cast<double>(number));
}

bool canonically_before(std::string_view a, std::string_view b) {
  // U+E000 to U+FFFF, whose UTF-8 starts with EE or EF, follow the surrogate pairs.
  const auto rank = [](unsigned char c) { return c == 0xee || c == 0xef ? c + 0x10 : c + 0; };
  return std::ranges::lexicographical_compare(a, b, {}, rank, rank);
}

}  // namespace gfsim::pto
