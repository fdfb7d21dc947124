#pragma once

#include "sim/kernel/ports.h"

namespace gfsim::providers {

// It runs on a clock that has the edges of both sides, and each side works only on its own.
template <class B>
class Cdc final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) {
    if (now % in_period_ == 0) write(now);
    if (now % out_period_ == 0) read(now);
  }

 private:
  struct Slot {
    Token* token = nullptr;
    Time visible_at = never, free_at = 0;
  };

  // When the side of that period learns of what the other did now.
  Time synchronized(Time now, Time side_period) const {
    return (now / side_period + 1 + stages_) * side_period;
  }
  std::size_t after(std::size_t slot) const { return slot + 1 == depth_ ? 0 : slot + 1; }

  void write(Turn& now) {
    std::size_t written = 0;
    for (; written < in_.rate && in_->can_pop(now) && slots_[tail_].free_at <= now; ++written) {
      slots_[tail_] = {in_->pop(now), synchronized(now, out_period_), never};
      note(&WaitNotes::takes, now, slots_[tail_].token, tail_);
      note(&WaitNotes::delays, now, slots_[tail_].token, slots_[tail_].visible_at);
      tail_ = after(tail_);
    }
    if (written == 0) return;
    held_.enter(now, written);
    wake_at(now, synchronized(now, out_period_));
    if (in_->can_pop(now)) wake_at(now, now + in_period_);
  }

  void read(Turn& now) {
    std::size_t sent = 0;
    for (; sent < out_.rate && slots_[head_].visible_at <= now && out_->can_push(now); ++sent) {
      out_->push(now, slots_[head_].token);
      note(&WaitNotes::frees_from, now, slots_[head_].token, head_, synchronized(now, in_period_));
      slots_[head_] = {nullptr, never, synchronized(now, in_period_)};
      head_ = after(head_);
    }
    if (sent == 0) return;
    held_.leave(now, sent);
    wake_at(now, synchronized(now, in_period_));
    if (slots_[head_].visible_at <= now) wake_at(now, now + out_period_);
  }

  Port<B, "in"> in_{site};
  Port<B, "out"> out_{site};
  Number<B, "depth"> depth_{site};
  Number<B, "stages"> stages_{site};
  Gauge& held_ = *site.gauges("held");

  const Time in_period_ = in_->period(), out_period_ = out_->period();
  std::vector<Slot> slots_ = std::vector<Slot>(depth_);
  std::size_t head_ = 0, tail_ = 0;
};

}  // namespace gfsim::providers
