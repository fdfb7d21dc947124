#pragma once

#include "sim/binding.h"

namespace gfsim::providers {

template <class B>
class Fork final : public Block {
 public:
  using Block::Block;

  void work(Time now) override {
    const Word all = low_bits(out_.count), served_earlier = served_;
    for (std::size_t n = 0; n < in_.rate; ++n) {
      if (!in_->can_pop(now)) return;
      // An output that had the first token already has made one push fewer in this epoch.
      const Word within_rate = n < out_.rate ? all : n == out_.rate ? served_earlier : 0;
      Word served = served_;
      const std::size_t outputs = out_.count;
#pragma GCC unroll 2
      for (std::size_t port = 0; port < outputs; ++port) {
        const Word bit = Word{1} << port;
        if ((within_rate & ~served & bit) == 0 || !out_[port].can_push(now)) continue;
        served |= bit;
        out_[port].push(now, served == all ? in_->pop(now) : tokens.copy(in_->front()->words(), in_.words));
      }
      served_ = served == all ? 0 : served;
      if (served != all) return again(now, (served | within_rate) != all);
    }
    again(now, in_->can_pop(now));
  }

 private:
  Port<B, "in"> in_{site};
  Ports<B, "out"> out_{site};
  Word served_ = 0;  // the outputs that have their copy of the head
};

}  // namespace gfsim::providers
