#include "support/io/text_buffer.h"

#include <fmt/format.h>

#include <charconv>

namespace gfsim {

TextBuffer::TextBuffer() {
  static const std::string table = [] {
    std::string text(tails * tail_digits, '0');
    for (std::size_t tail = 0; tail < tails; ++tail) {
      const fmt::format_int digits(tail);
      std::memcpy(text.data() + (tail + 1) * tail_digits - digits.size(), digits.data(), digits.size());
    }
    return text;
  }();
  tail_table_ = table.data();
}

char* TextBuffer::append(char* at, Hex number) {
  return std::to_chars(at, at + max_digits, number.value, 16).ptr;
}

void TextBuffer::spell(Head& head, std::uint64_t value) {
  char* const first = head.digits.data();
  head.size = static_cast<std::size_t>(std::to_chars(first, first + head.digits.size(), value).ptr - first);
  head.value = value;
}

}  // namespace gfsim
