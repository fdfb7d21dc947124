#pragma once

#include <utility>

#include "sim/kernel/ports.h"

namespace gfsim::providers {

template <class B>
class Fork final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) {
    if (served_ != 0) [[unlikely]] {
      return resume(now);
    }
    auto in = in_.reader(now, out_.rate);
    while (in.ready() && serve(now, in, 0, all())) continue;
  }

 private:
  Word all() const { return low_bits(out_.count); }

  // The outputs that had the head already have a push to spare in this epoch, for one more token.
  void resume(Turn& now) {
    const Word ahead = served_;
    auto in = in_.reader(now, out_.rate + 1);
    for (std::size_t n = 0; in.ready(); ++n) {
      if (!serve(now, in, std::exchange(served_, 0), n < out_.rate ? all() : ahead))
        return now.again(n == out_.rate);
    }
  }

  // Offers the head to the outputs that are `allowed` and not yet `served`. Returns whether all now have it.
  bool serve(Turn& now, auto& in, Word served, Word allowed) {
    const std::size_t outputs = out_.count;
#pragma GCC unroll 2
    for (std::size_t port = 0; port < outputs; ++port) {
      const Word bit = Word{1} << port;
      if ((allowed & ~served & bit) == 0 || !out_[port].can_push(now)) continue;
      served |= bit;
      if (served == all()) {
        out_[port].push(now, in.pop());
        return true;
      }
      out_[port].push(now, tokens.copy(in.front(), in_.words));
    }
    served_ = served;
    return false;
  }

  Port<B, "in"> in_{site};
  Ports<B, "out"> out_{site};
  Word served_ = 0;  // the outputs that have their copy of the head
};

}  // namespace gfsim::providers
