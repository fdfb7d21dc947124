// A signal of a Verilated design, read and written in place.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>

#include "backends/rtl/driver.h"
#include "sim/types.h"

namespace gfsim::rtl {

// Verilator keeps a signal in one integer, or in 32-bit words from the lowest up.
static_assert(std::endian::native == std::endian::little);

class Signal {
 public:
  Signal() = default;
  explicit Signal(Driver::Storage storage)
      : data_(static_cast<std::uint8_t*>(storage.data)), bytes_(storage.bytes) {}

  explicit operator bool() const { return data_ != nullptr; }

  bool bit(std::size_t index) const { return (data_[index / 8] >> (index % 8) & 1) != 0; }
  void set_bit(std::size_t index, bool value) {
    data_[index / 8] =
        static_cast<std::uint8_t>((data_[index / 8] & ~(1U << index % 8)) | (value ? 1U << index % 8 : 0));
  }

  // Whether some bit is set in both, which have one width.
  bool meets(const Signal& other) const {
    for (std::size_t i = 0; i < bytes_; ++i) {
      if ((data_[i] & other.data_[i]) != 0) return true;
    }
    return false;
  }

  // Fills the words that `bits` bits need.
  void read(std::size_t offset, std::size_t bits, Word* words) const {
    if (offset % 8 == 0 && bits % 8 == 0) {
      words[(bits - 1) / 64] = 0;
      std::memcpy(words, data_ + offset / 8, bits / 8);
      return;
    }
    std::fill_n(words, (bits + 63) / 64, 0);
    for (std::size_t i = 0; i < bits; ++i) words[i / 64] |= Word{bit(offset + i)} << (i % 64);
  }

  void write(std::size_t offset, std::size_t bits, const Word* words) {
    if (offset % 8 == 0 && bits % 8 == 0) {
      std::memcpy(data_ + offset / 8, words, bits / 8);
      return;
    }
    for (std::size_t i = 0; i < bits; ++i) set_bit(offset + i, (words[i / 64] >> (i % 64) & 1) != 0);
  }

  // Up to 64 bits.
  Word get(std::size_t offset, std::size_t bits) const {
    Word value = 0;
    read(offset, bits, &value);
    return value;
  }

  // Sets the lowest `count` bits, and clears the rest.
  void set_prefix(std::size_t count) {
    for (std::size_t i = 0; i < bytes_; ++i)
      data_[i] = static_cast<std::uint8_t>(low_bits(count - std::min(count, 8 * i)));
  }

 private:
  std::uint8_t* data_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace gfsim::rtl
