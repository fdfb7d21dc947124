#pragma once

#include "sim/kernel/ports.h"

namespace gfsim::providers {

template <class B>
class Sink final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) {
    auto in = in_.reader(now);
    for (; drain_.credit > 0 && in.ready(); --drain_.credit) tokens.release(in.pop());
  }

 private:
  Port<B, "in"> in_{site};
  Drain& drain_ = site.drain();
};

}  // namespace gfsim::providers
