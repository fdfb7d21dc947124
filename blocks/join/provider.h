#pragma once

#include "blocks/join/pieces.h"
#include "blocks/queue/moves.h"

namespace gfsim::providers {

template <class B>
class Join final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) {
    const std::size_t tuples = std::min<std::size_t>(available_on_all(now, in_), out_.rate);
    for (std::size_t n = 0; n < tuples; ++n) {
      if (!out_->can_push(now)) return;
      Token* tuple = tokens.make(out_.words);
      for (std::size_t port = 0; port < in_.count; ++port) {
        Token* part = in_[port].pop(now);
        pieces_.gather(port, part, tuple);
        tokens.release(part);
      }
      out_->push(now, tuple);
    }
    now.again(tuples > 0 && in_[0].can_pop(now));
  }

 private:
  Ports<B, "in"> in_{site};
  Port<B, "out"> out_{site};
  Pieces pieces_{site.list("pieces"), in_.count};
};

}  // namespace gfsim::providers
