#pragma once

#include "blocks/queue/moves.h"

namespace gfsim::providers {

template <class B>
class Table final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) {
    const auto read = [&](Token* token) { value_.set(token, entry(now, key_.get(token))); };
    const auto write = [&](Token* token) { entry(now, write_key_.get(token)) = write_value_.get(token); };
    now.again(move_tokens(now, in_, out_, read));
    now.again(consume_tokens(now, writes_, tokens, write));
  }

  std::vector<Word> contents() const override { return {&values_[0], &values_[0] + entries_}; }

 private:
  Word& entry(Time now, Word key) {
    if (key >= entries_) refuse(now, "a key that has no entry", key);
    return values_[key];
  }

  Port<B, "in"> in_{site};
  Port<B, "writes"> writes_{site};
  Port<B, "out"> out_{site};
  Number<B, "entries"> entries_{site};
  Bits<B, "key"> key_{site};
  Bits<B, "value"> value_{site};
  Bits<B, "write_key"> write_key_{site};
  Bits<B, "write_value"> write_value_{site};

  Zeroed<Word> values_{entries_};
};

}  // namespace gfsim::providers
