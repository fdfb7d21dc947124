// Text of many short pieces, most of them numbers.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace gfsim {

// A number to be written in base 16.
struct Hex {
  std::uint64_t value;
};

class TextBuffer {
 public:
  TextBuffer();

  // Appends strings and whole numbers.
  template <class... Parts>
  [[gnu::always_inline]] void put(const Parts&... parts) {
    const std::size_t most = (most_bytes(parts) + ...);
    if (size_ + most > bytes_.size()) [[unlikely]]
      bytes_.resize(2 * (size_ + most));
    char* at = bytes_.data() + size_;
    ((at = append(at, parts)), ...);
    size_ = static_cast<std::size_t>(at - bytes_.data());
  }

  std::string_view text() const { return {bytes_.data(), size_}; }
  void clear() { size_ = 0; }
  std::string take_last(std::size_t bytes) { return bytes_.substr(size_ -= bytes, bytes); }

 private:
  // Copying digits is faster than making them. A number's last four come from a table, and it mostly shares
  // the others with a recent number, as the cycles of a run do.
  static constexpr std::size_t tail_digits = 4, tails = 10'000, max_digits = 20;
  struct Head {
    std::uint64_t value = 0;
    std::size_t size = 0;
    std::array<char, max_digits - tail_digits> digits{};
  };

  static std::size_t most_bytes(std::string_view text) { return text.size(); }
  static std::size_t most_bytes(std::uint64_t /*number*/) { return max_digits; }
  static std::size_t most_bytes(Hex /*number*/) { return max_digits; }

  [[gnu::always_inline]] static char* append(char* at, std::string_view text) {
    if (!text.empty()) std::memcpy(at, text.data(), text.size());
    return at + text.size();
  }
  static char* append(char* at, Hex number);
  [[gnu::always_inline]] char* append(char* at, std::uint64_t number) {
    if (number < 10) {
      *at = static_cast<char>('0' + number);
      return at + 1;
    }
    if (number < tails) {
      const std::size_t zeros = std::size_t{number < 100} + std::size_t{number < 1000};
      std::memcpy(at, tail_table_ + number * tail_digits + zeros, tail_digits);
      return at + tail_digits - zeros;
    }
    const std::uint64_t leading = number / tails;
    Head& head = heads_[leading % heads_.size()];
    if (head.value != leading) [[unlikely]]
      spell(head, leading);
    char* const tail = at + head.size;
    std::memcpy(at, head.digits.data(), head.digits.size());
    std::memcpy(tail, tail_table_ + number % tails * tail_digits, tail_digits);
    return tail + tail_digits;
  }
  static void spell(Head& head, std::uint64_t value);

  std::string bytes_;
  std::size_t size_ = 0;    // of the part in use
  const char* tail_table_;  // "0000", "0001" and so on
  std::array<Head, 128> heads_;
};

}  // namespace gfsim
