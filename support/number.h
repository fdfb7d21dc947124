#pragma once

#include <charconv>
#include <optional>

#include "support/text.h"

namespace gfsim {

// Decimal digits, or hex ones after 0x. Nothing if it is anything else or passes 64 bits.
inline std::optional<std::uint64_t> parse_unsigned(std::string_view text) {
  text = trimmed(text);
  const bool hex = equal_ignoring_case(text.substr(0, 2), "0x");
  const char* last = text.data() + text.size();
  std::uint64_t value = 0;
  const auto [end, failure] = std::from_chars(text.data() + (hex ? 2 : 0), last, value, hex ? 16 : 10);
  return failure == std::errc() && end == last ? std::optional(value) : std::nullopt;
}

}  // namespace gfsim
