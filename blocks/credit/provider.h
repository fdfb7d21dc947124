#pragma once

#include "blocks/queue/moves.h"

namespace gfsim::providers {

template <class B>
class Credit final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) {
    const auto take_back = [&](const Token* token) {
      const Word amount = amount_.count == 0 ? 1 : amount_.get(token);
      if (amount > spent_.level()) refuse(now, "the return of more credits than are out", amount);
      spent_.leave(now, amount);
    };
    const auto has_credit = [&] { return spent_.level() < credits_; };
    const bool more_returns = consume_tokens(now, returned_, tokens, take_back);
    now.again(move_tokens(now, in_, out_, has_credit, [&](Token*) { spent_.enter(now); }) | more_returns);
  }

 private:
  Port<B, "in"> in_{site};
  Port<B, "returned"> returned_{site};
  Port<B, "out"> out_{site};
  Number<B, "credits"> credits_{site};
  Bits<B, "amount"> amount_{site};
  Gauge& spent_ = *site.gauges("spent");
};

}  // namespace gfsim::providers
