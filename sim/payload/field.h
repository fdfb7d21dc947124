#pragma once

#include <bit>

#include "sim/types.h"

namespace gfsim {

// Where an unsigned value, or an array of them, lies in a token. No value straddles two words.
struct Field {
  std::uint32_t offset = 0, width = 0;
  std::uint32_t count = 0, stride = 0;  // a count of 0 is a field that is absent, and reads as 0

  constexpr Word get(const Word* token, std::size_t element = 0) const {
    const std::size_t bit = offset + element * stride;
    return token[bit / 64] >> (bit % 64) & low_bits(width);
  }

  // Keeps the low `width` bits of the value.
  constexpr void set(Word* token, Word value, std::size_t element = 0) const {
    const std::size_t bit = offset + element * stride;
    const Word mask = low_bits(width) << (bit % 64);
    token[bit / 64] = (token[bit / 64] & ~mask) | (value << (bit % 64) & mask);
  }

  // A faster `set`, for a value that fits and an element that is still 0.
  constexpr void fill(Word* token, Word value, std::size_t element = 0) const {
    const std::size_t bit = offset + element * stride;
    token[bit / 64] |= value << (bit % 64);
  }

  // Where a field goes that comes after this one. An array starts a word, and its stride is a power of two.
  constexpr Field next(std::uint32_t next_width, std::uint32_t next_count = 1) const {
    const bool new_word = next_count > 1 || end() % 64 + next_width > 64;
    return {new_word ? (end() + 63) / 64 * 64 : end(), next_width, next_count, std::bit_ceil(next_width)};
  }

  constexpr std::uint32_t end() const { return count == 0 ? offset : offset + (count - 1) * stride + width; }
  bool operator==(const Field&) const = default;
};

}  // namespace gfsim
