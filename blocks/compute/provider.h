#pragma once

#include "blocks/queue/moves.h"

namespace gfsim::providers {

template <class B>
class Compute final : public Block {
 public:
  explicit Compute(const Site& site) : Block(site) {
    const std::span<const std::uint64_t> targets = site.list("targets");
    for (std::size_t i = 0; i < targets.size(); i += 2) {
      const std::uint64_t offset = targets[i], width = targets[i + 1];
      targets_.push_back({offset / 64, offset % 64, low_bits(width) << (offset % 64)});
    }
  }

  void work(Time now) override {
    again(now, move_tokens(now, in_, out_, [&](Token* token) { rewrite(token); }));
  }

 private:
  enum Rest : std::uint8_t { kept, zero };
  struct Target {
    std::size_t word, shift;
    Word mask;
  };

  void rewrite(Token* token) {
    function_(token, results_.data());
    Word* words = token->words();
    if (rest_ == zero) std::fill_n(words, std::size_t{out_.words}, 0);
    for (std::size_t i = 0; i < result_count_; ++i) {
      const auto [word, shift, mask] = targets_[i];
      words[word] = (words[word] & ~mask) | (results_[i] << shift & mask);
    }
  }

  Port<B, "in"> in_{site};
  Port<B, "out"> out_{site};
  Formula<B, "function"> function_{site};
  Number<B, "function", ".count"> result_count_{site};
  Number<B, "rest"> rest_{site};

  std::vector<Target> targets_;
  std::vector<Word> results_ = std::vector<Word>(result_count_);
};

}  // namespace gfsim::providers
