#pragma once

#include "blocks/queue/moves.h"

namespace gfsim::providers {

// The buffer itself is the output queue, which the parent owns like any other.
template <class B>
class Queue final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) {
    move_tokens(now, in_, out_, [](Token*) {});
  }

 private:
  Port<B, "in"> in_{site};
  Port<B, "out"> out_{site};
};

}  // namespace gfsim::providers
