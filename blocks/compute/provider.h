#pragma once

#include "blocks/queue/moves.h"

namespace gfsim::providers {

template <class B>
class Compute final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) {
    move_tokens(now, in_, out_, [&](Token* token) {
      if constexpr (decltype(function_)::compiled) {
        Word in_registers[decltype(result_count_)::known];
        rewrite(token, in_registers);
      } else {
        rewrite(token, results_.data());
      }
    });
  }

 private:
  enum Rest : std::uint8_t { kept, zero };

  void rewrite(Token* token, Word* results) {
    function_(token, results);
    Word* words = token->words();
    if (rest_ == zero) std::fill_n(words, std::size_t{out_.words}, 0);
    const std::size_t count = result_count_;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i) {
      const Field target{static_cast<std::uint32_t>(targets_[2 * i]),
                         static_cast<std::uint32_t>(targets_[2 * i + 1])};
      target.set(words, results[i]);
    }
  }

  Port<B, "in"> in_{site};
  Port<B, "out"> out_{site};
  Formula<B, "function"> function_{site};
  Number<B, "function", ".count"> result_count_{site};
  List<B, "targets"> targets_{site};
  Number<B, "rest"> rest_{site};

  std::vector<Word> results_ = std::vector<Word>(result_count_);
};

}  // namespace gfsim::providers
