#pragma once

#include "sim/kernel/binding.h"

namespace gfsim {

// Ids from 0, handed out lowest first. A second level of bits skips the words that have none free.
class IdPool {
 public:
  explicit IdPool(std::size_t ids) : taken_(ids / 64 + 1), full_words_(ids / 4096 + 1) {}

  // One of the ids is free.
  std::size_t take() {
    while (full_words_[first_open_] == ~Word{0}) ++first_open_;
    const std::size_t word = first_open_ * 64 + lowest_zero(full_words_[first_open_]);
    const Word before = taken_[word], after = before | (before + 1);
    taken_[word] = after;
    full_words_[first_open_] |= Word{after == ~Word{0}} << (word % 64);
    return word * 64 + lowest_zero(before);
  }

  void give_back(std::size_t id) {
    taken_[id / 64] &= ~(Word{1} << (id % 64));
    full_words_[id / 4096] &= ~(Word{1} << (id / 64 % 64));
    first_open_ = std::min(first_open_, id / 4096);
  }

  bool is_taken(std::size_t id) const { return (taken_[id / 64] >> (id % 64) & 1) != 0; }

 private:
  static std::size_t lowest_zero(Word bits) { return lowest_bit(~bits); }

  Zeroed<Word> taken_, full_words_;
  std::size_t first_open_ = 0;
};

}  // namespace gfsim
