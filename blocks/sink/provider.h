#pragma once

#include "sim/ports.h"

namespace gfsim::providers {

template <class B>
class Sink final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) {
    for (std::size_t n = 0; n < in_.rate && can_take(now); ++n) {
      tokens.release(in_->pop(now));
      --drain_.credit;
    }
    now.again(can_take(now));
  }

 private:
  bool can_take(Time now) { return in_->can_pop(now) && drain_.credit > 0; }

  Port<B, "in"> in_{site};
  Drain& drain_ = site.drain();
};

}  // namespace gfsim::providers
