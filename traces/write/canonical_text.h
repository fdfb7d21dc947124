// JSON as RFC 8785 spells it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gfsim::pto {

// RFC 8785 takes every number as a double, so larger whole numbers lose digits.
inline constexpr std::uint64_t max_exact_integer = (std::uint64_t{1} << 53) - 1;

void append_digits(std::string& out, std::uint64_t number, int base = 10);
void append_canonical(std::string& out, std::string_view text);  // with its quotes
void append_canonical(std::string& out, double number);
void append_canonical(std::string& out, std::int64_t number);
// The order of keys, which is that of UTF-16.
bool canonically_before(std::string_view a, std::string_view b);

}  // namespace gfsim::pto
