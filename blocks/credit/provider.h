#pragma once

#include "blocks/queue/moves.h"

namespace gfsim::providers {

template <class B>
class Credit final : public Block {
 public:
  explicit Credit(const Site& site) : Block(site) {
    std::fill_n(counts_.data(), std::size_t{keys_}, credits_);
  }

  void work(Turn& now) {
    consume_tokens(returned_.reader(now), tokens, [&](const Token* token) { take_back(now, token); });
    move_tokens(
        now, in_, out_, [&](const Token* token) { return count_of(now, key_.get(token)) >= cost_of(token); },
        [&](Token* token) { spend(now, token); });
  }

 private:
  enum Surplus : std::uint8_t { error, kept };
  static constexpr Word most_kept = 0xffffffff;

  Word cost_of(const Token* token) const { return cost_.count == 0 ? 1 : cost_.get(token); }

  Word& count_of(Time now, Word key) {
    if (key >= keys_) refuse(now, "a key that has no count", key);
    return counts_[key];
  }

  void take_back(Time now, const Token* token) {
    const Word key = return_key_.get(token), amount = amount_.count == 0 ? 1 : amount_.get(token);
    Word& count = count_of(now, key);
    if (surplus_ == kept || credits_ == 0) {
      if (amount > most_kept - count) refuse(now, "more credits than a count of 32 bits holds", amount);
    } else if (amount > credits_ - count) {
      refuse(now, "the return of more credits than are out", amount);
    }
    count += amount;
    spent_ != nullptr ? spent_->leave(now, amount) : note(&WaitNotes::frees, now, token, key);
  }

  void spend(Time now, Token* token) {
    const Word key = key_.get(token);
    counts_[key] -= cost_of(token);
    spent_ != nullptr ? spent_->enter(now, cost_of(token)) : note(&WaitNotes::takes, now, token, key);
  }

  Port<B, "in"> in_{site};
  Port<B, "returned"> returned_{site};
  Port<B, "out"> out_{site};
  Number<B, "credits"> credits_{site};
  Number<B, "keys"> keys_{site};
  Number<B, "surplus"> surplus_{site};
  Bits<B, "amount"> amount_{site};
  Bits<B, "cost"> cost_{site};
  Bits<B, "key"> key_{site};
  Bits<B, "return_key"> return_key_{site};
  Gauge* spent_ = site.gauges("spent");

  PerElement<B, "keys", Word, ""> counts_{site};
};

}  // namespace gfsim::providers
