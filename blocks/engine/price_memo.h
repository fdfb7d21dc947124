#pragma once

#include "sim/binding.h"

namespace gfsim::providers {

// Remembers prices by the bits that they depend on: workloads repeat few sizes, and dividing is slow.
class PriceMemo {
 public:
  explicit PriceMemo(const Expression& price) {
    std::size_t used = 0;
    for (const Expression::Node& node : price.nodes) {
      if (node.op != Op::field) continue;
      std::size_t i = 0;
      while (i < used && words_[i] != node.field.offset / 64) ++i;
      usable_ = usable_ && i < key_words;
      if (!usable_) return;
      used = std::max(used, i + 1);
      words_[i] = node.field.offset / 64;
      masks_[i] |= low_bits(node.field.width) << (node.field.offset % 64);
    }
  }

  // `compute` never gives 0, which marks an unused entry.
  Word get(const Token* token, auto&& compute) {
    const Word* words = token->words();
    const Word a = words[words_[0]] & masks_[0], b = words[words_[1]] & masks_[1],
               c = words[words_[2]] & masks_[2];
    Entry& entry = entries_[(a * 0x9e3779b97f4a7c15 + b * 0xc2b2ae3d27d4eb4f + c * 0x165667b19e3779f9) >>
                            (64 - index_bits)];
    if (entry.a == a && entry.b == b && entry.c == c && entry.price != 0) [[likely]] {
      return entry.price;
    }
    const Word price = compute();
    if (usable_) entry = {a, b, c, price};
    return price;
  }

 private:
  static constexpr std::size_t key_words = 3, index_bits = 11;
  struct Entry {
    Word a, b, c, price;
  };

  std::array<std::size_t, key_words> words_{};
  std::array<Word, key_words> masks_{};
  bool usable_ = true;
  Zeroed<Entry> entries_{std::size_t{1} << index_bits};
};

}  // namespace gfsim::providers
