#pragma once

#include "sim/ports.h"

namespace gfsim::providers {

template <class B>
class Reorder final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) {
    for (std::size_t n = 0; n < done_.rate && done_->can_pop(now); ++n) finish(now, done_->pop(now));
    if (state_of(oldest_) != unfinished) retire(now);
    allocate(now);
    std::size_t sent = 0;
    for (; sent < allocated_.rate && !unsent_.empty() && allocated_->can_push(now); ++sent) {
      allocated_->push(now, unsent_.pop());
    }
    if (hold_.connected && told_full_ != full()) tell_source(now);
    now.again(done_->can_pop(now) || (!full() && in_->can_pop(now)) ||
              (sent == allocated_.rate && !unsent_.empty()));
  }

 private:
  enum State : std::uint8_t { unfinished, finished, faulted };

  State& state_of(Word ticket) { return states_[ticket & (ticket_.mask() >> 2)]; }
  bool full() const { return free_ == 0; }

  void finish(Time now, Token* token) {
    const Word ticket = ticket_.get(token);
    const bool was_sent = ((ticket - oldest_) & ticket_.mask()) < next_ - unsent_.size() - oldest_;
    if (!was_sent || state_of(ticket) != unfinished)
      refuse(now, "a completion of a ticket that is not out", ticket);
    state_of(ticket) = fault_.get(token) != 0 ? faulted : finished;
    tokens.release(token);
  }

  void retire(Turn& now) {
    if (!retired_->can_push(now) || (released_.connected && !released_->can_push(now))) return;
    Token* run = tokens.make(retired_.words);
    first_.set(run, oldest_ & ticket_.mask());
    std::size_t count = 0;
    for (State state{}; (state = std::exchange(state_of(oldest_ + count), unfinished)) != unfinished;
         ++count) {
      if (state == faulted) faults_.set(run, 1, count);
    }
    oldest_ += count;
    free_ += count;
    count_.set(run, count);
    occupancy_.leave(now, count);
    if (released_.connected) released_->push(now, tokens.copy(run->words(), retired_.words));
    retired_->push(now, run);
  }

  void allocate(Turn& now) {
    const std::size_t width = std::min<std::size_t>(alloc_width_, in_.rate);
    const std::size_t most = std::min(width, free_);
    std::size_t count = 0;
    for (; count < most && in_->can_pop(now); ++count) {
      Token* token = in_->pop(now);
      if (allocated_.words > in_.words) token->words()[in_.words] = 0;
      ticket_.set(token, next_++ & ticket_.mask());
      unsent_.push(token);
    }
    if (count == 0) return;
    free_ -= count;
    occupancy_.enter(now, count);
  }

  void tell_source(Turn& now) {
    if (!hold_->can_push(now)) return;
    told_full_ = !told_full_;
    Token* token = tokens.make(1);
    token->words()[0] = told_full_ ? 1 : 0;
    hold_->push(now, token);
  }

  Port<B, "in"> in_{site};
  Port<B, "done"> done_{site};
  Port<B, "allocated"> allocated_{site};
  Port<B, "retired"> retired_{site};
  Port<B, "released"> released_{site};
  Port<B, "hold"> hold_{site};
  Number<B, "entries"> entries_{site};
  Number<B, "alloc_width"> alloc_width_{site};
  Bits<B, "ticket"> ticket_{site};
  Bits<B, "fault"> fault_{site};
  Bits<B, "first"> first_{site};
  Bits<B, "count"> count_{site};
  Bits<B, "faults"> faults_{site};
  Gauge& occupancy_ = *site.gauges("entries");

  Zeroed<State> states_{(ticket_.mask() >> 2) + 1};
  TokenList unsent_;
  std::uint64_t oldest_ = 0, next_ = 0;
  std::size_t free_ = entries_;
  bool told_full_ = false;
};

}  // namespace gfsim::providers
