#pragma once

#include <utility>

#include "sim/kernel/ports.h"

namespace gfsim::providers {

// Stages that all advance together. Nothing is shifted: each token carries the time at which it leaves, on a
// clock that stands still while the last stage is blocked.
class Stages {
 public:
  void set_up(Gauge& occupancy, Time length) {
    occupancy_ = &occupancy;
    length_ = length;
  }

  // Empties the last stage, and fills the first for as long as `admit` agrees. `change` sees each token. The
  // input is open for no more tokens than the output takes in a cycle.
  void advance(Block& block, Turn& now, auto in, auto out, auto&& admit, auto&& change) {
    if (!empty_last_stage(now, out)) return;
    bool entered = false;
    for (; in.ready() && admit(in.front()); entered = true) {
      Token* token = in.pop();
      change(token);
      token->order = clock_ + length_;
      held_.push(token);
      block.note(&WaitNotes::delays, now, token, now + length_);
    }
    if (entered) occupancy_->enter(now);
    if (held_.empty()) return;
    const Time exit = held_.front()->order + ticks_lost_;
    if (std::exchange(alarm_, exit) != exit) block.wake_at(now, exit);
  }

 private:
  bool is_leaving() const { return !held_.empty() && held_.front()->order == clock_; }

  bool empty_last_stage(Turn& now, auto out) {
    if (std::exchange(stalled_, false)) ticks_lost_ = now - clock_;
    clock_ = now - ticks_lost_;
    if (!is_leaving()) return true;
    do {
      stalled_ = !out.can_push(now);
      if (stalled_) return false;
      out.push(now, held_.pop());
    } while (is_leaving());
    occupancy_->leave(now);
    return true;
  }

  Gauge* occupancy_ = nullptr;
  TokenList held_;
  Time length_ = 0, clock_ = 0, ticks_lost_ = 0, alarm_ = 0;
  bool stalled_ = false;
};

}  // namespace gfsim::providers
