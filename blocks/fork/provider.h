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
      const Word wanting = all & ~served_;
      Word taking = 0;
      for (std::size_t port = 0; port < out_.count; ++port) {
        if (((wanting & within_rate) >> port & 1) != 0 && out_[port].can_push(now)) taking |= Word{1} << port;
      }
      if (taking != wanting) {
        copy_to(now, taking, in_->front());
        served_ |= taking;
        return again(now, (wanting & ~within_rate) != 0);
      }
      Token* token = in_->pop(now);
      copy_to(now, taking & (taking - 1), token);
      out_[static_cast<std::size_t>(std::countr_zero(taking))].push(now, token);
      served_ = 0;
    }
    again(now, in_->can_pop(now));
  }

 private:
  void copy_to(Time now, Word ports, const Token* token) {
    for (; ports != 0; ports &= ports - 1) {
      out_[static_cast<std::size_t>(std::countr_zero(ports))].push(now,
                                                                   tokens.copy(token->words(), in_.words));
    }
  }

  Port<B, "in"> in_{site};
  Ports<B, "out"> out_{site};
  Word served_ = 0;  // the outputs that have their copy of the head
};

}  // namespace gfsim::providers
