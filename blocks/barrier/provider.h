#pragma once

#include "blocks/queue/moves.h"

namespace gfsim::providers {

template <class B>
class Barrier final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) {
    std::size_t moves = available_on_all(now, in_);
    for (std::size_t port = 0; port < in_.count && moves > 0; ++port) {
      moves = std::min(moves, out_[port].room(now));
    }
    if (moves == 0) return;
    for (std::size_t port = 0; port < in_.count; ++port) {
      for (std::size_t n = 0; n < moves; ++n) out_[port].push(now, in_[port].pop(now));
    }
    now.again(in_[0].can_pop(now));
  }

 private:
  Ports<B, "in"> in_{site};
  Ports<B, "out"> out_{site};
};

}  // namespace gfsim::providers
