// Numbers and strings packed small for a page. report/packed.js unpacks them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gfsim {

class Packer {
 public:
  // Seven bits to a byte, the lowest first; the top bit says that more follow.
  template <class... Numbers>
  [[gnu::always_inline]] void numbers(Numbers... values) {
    constexpr std::size_t longest = 10;
    char* at = room_for(longest * sizeof...(values));
    const auto put = [&at](std::uint64_t value) {
      for (; value >= 0x80; value >>= 7) *at++ = static_cast<char>(value | 0x80);
      *at++ = static_cast<char>(value);
    };
    (put(values), ...);
    size_ = static_cast<std::size_t>(at - bytes_.data());
  }
  // The difference modulo 2^64, with its sign in the lowest bit.
  static std::uint64_t difference(std::uint64_t value, std::uint64_t base) {
    const std::uint64_t delta = value - base;
    return delta << 1 ^ -(delta >> 63);
  }
  void text(std::string_view value) {
    numbers(value.size());
    size_ += value.copy(room_for(value.size()), value.size());
  }

  // Deflated, in base 64.
  std::string finish() const;

 private:
  char* room_for(std::size_t more) {
    if (size_ + more > bytes_.size()) [[unlikely]]
      bytes_.resize(2 * (size_ + more));
    return bytes_.data() + size_;
  }

  std::string bytes_;
  std::size_t size_ = 0;  // of the part in use
};

}  // namespace gfsim
