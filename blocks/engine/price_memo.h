#pragma once

#include "sim/kernel/binding.h"
#include "support/mix.h"

namespace gfsim::providers {

// Remembers prices by the bits that they depend on: workloads repeat few sizes, and dividing is slow.
class PriceMemo {
 public:
  explicit PriceMemo(const Expression& price) {
    std::size_t used = 0;
    for (const Expression::Node& node : price.nodes) {
      if (node.op != Op::field) continue;
      std::size_t i = 0;
      while (i < used && key_[i].word != node.field.offset / 64) ++i;
      usable_ = usable_ && i < key_words;
      if (!usable_) return;
      used = std::max(used, i + 1);
      key_[i].word = node.field.offset / 64;
      key_[i].mask |= low_bits(node.field.width) << (node.field.offset % 64);
    }
  }

  // `compute` never gives 0, which marks an unused entry.
  Word get(const Token* token, auto&& compute) {
    const Word a = key_[0].of(token), b = key_[1].of(token), c = key_[2].of(token);
    Entry& entry = entries_[(a + std::rotl(b, 23) + std::rotl(c, 43)) * mix_step >> shift_];
    if (entry.a == a && entry.b == b && entry.c == c && entry.price != 0) [[likely]] {
      return entry.price;
    }
    const Word price = compute();
    if (usable_) remember(entry, a, b, c, price);
    return price;
  }

 private:
  static constexpr std::size_t key_words = 3, least_bits = 5, most_bits = 11;
  struct KeyPart {
    Word of(const Token* token) const { return token->words()[word] & mask; }
    std::size_t word;
    Word mask;
  };
  struct Entry {
    Word a, b, c, price;
  };

  // The table grows with its misses, since a trace can have thousands of cores with few prices each.
  [[gnu::noinline]] void remember(Entry& entry, Word a, Word b, Word c, Word price) {
    entry = {a, b, c, price};
    if (++misses_ < entries_.size() || shift_ == 64 - most_bits) return;
    shift_ -= 2;
    entries_.assign(4 * entries_.size(), {});
  }

  std::array<KeyPart, key_words> key_{};
  bool usable_ = true;
  std::size_t shift_ = 64 - least_bits, misses_ = 0;
  std::vector<Entry> entries_ = std::vector<Entry>(std::size_t{1} << least_bits);
};

}  // namespace gfsim::providers
