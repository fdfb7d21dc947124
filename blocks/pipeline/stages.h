#pragma once

#include "sim/ports.h"

namespace gfsim::providers {

// A block whose tokens pass through stages that all advance together. Nothing is shifted: each token
// carries the time at which it leaves, on a clock that stands still while the last stage is blocked.
template <class B, Name stage_count>
class Staged : public Block {
 public:
  using Block::Block;

 protected:
  // Empties the last stage, and fills the first with tokens for as long as `admit` agrees. `change` sees
  // each.
  void advance(Turn& now, auto&& admit, auto&& change) {
    if (!empty_last_stage(now)) return;
    const std::size_t width = std::min<std::size_t>(in_.rate, out_.rate);
    std::size_t entered = 0;
    for (; entered < width && in_->can_pop(now) && admit(in_->front()); ++entered) {
      Token* token = in_->pop(now);
      change(token);
      token->order = clock_ + length_;
      held_.push(token);
      note(&WaitNotes::delays, now, token, now + length_);
    }
    if (entered > 0) occupancy_.enter(now);
    now.again(entered == width && in_->can_pop(now));
    if (held_.empty()) return;
    const Time exit = held_.front()->order + ticks_lost_;
    if (std::exchange(alarm_, exit) != exit) wake_at(now, exit);
  }

 private:
  bool is_leaving() const { return !held_.empty() && held_.front()->order == clock_; }

  bool empty_last_stage(Turn& now) {
    if (std::exchange(stalled_, false)) ticks_lost_ = now - clock_;
    clock_ = now - ticks_lost_;
    if (!is_leaving()) return true;
    do {
      stalled_ = !out_->can_push(now);
      if (stalled_) return false;
      out_->push(now, held_.pop());
    } while (is_leaving());
    occupancy_.leave(now);
    return true;
  }

  Port<B, "in"> in_{site};
  Port<B, "out"> out_{site};
  Gauge& occupancy_ = *site.gauges("stages");

  const Time length_ = ticks(Number<B, stage_count>(site));
  TokenList held_;
  Time clock_ = 0, ticks_lost_ = 0, alarm_ = 0;
  bool stalled_ = false;
};

}  // namespace gfsim::providers
