// Numbers and strings packed small for a page. report/packed.js unpacks them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gfsim {

class Packer {
 public:
  // Seven bits to a byte, the lowest first; the top bit says that more follow.
  void number(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes_.push_back(static_cast<char>(value | 0x80));
    bytes_.push_back(static_cast<char>(value));
  }
  // The difference modulo 2^64, with its sign in the lowest bit.
  void difference(std::uint64_t value, std::uint64_t base) {
    const std::uint64_t delta = value - base;
    number(delta << 1 ^ -(delta >> 63));
  }
  void text(std::string_view value) {
    number(value.size());
    bytes_ += value;
  }

  // Deflated, in base 64.
  std::string finish() const;

 private:
  std::string bytes_;
};

}  // namespace gfsim
