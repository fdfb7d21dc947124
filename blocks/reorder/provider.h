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
    const bool has_unsent = send(now);
    if (hold_.connected && told_full_ != full()) tell_source(now);
    now.again(has_unsent || done_->can_pop(now) || (!full() && in_->can_pop(now)));
  }

 private:
  enum State : std::uint8_t { unfinished, finished, faulted };

  Word entry_mask() const { return ticket_.mask() >> 2; }
  State& state_of(Word ticket) { return states_[ticket & entry_mask()]; }
  bool full() const { return next_ == limit_; }

  void finish(Time now, Token* token) {
    const Word ticket = ticket_.get(token);
    const bool was_sent = ((ticket - oldest_) & ticket_.mask()) < next_sent_ - oldest_;
    if (!was_sent || state_of(ticket) != unfinished)
      refuse(now, "a completion of a ticket that is not out", ticket);
    state_of(ticket) = fault_.get(token) != 0 ? faulted : finished;
    tokens.release(token);
  }

  void retire(Turn& now) {
    if (!retired_->can_push(now) || (released_.connected && !released_->can_push(now))) return;
    Token* run = tokens.make(retired_.words);
    first_.fill(run, oldest_ & ticket_.mask());
    std::size_t count = 0;
    do {
      if (std::exchange(state_of(oldest_ + count), unfinished) == faulted) [[unlikely]] {
        faults_.fill(run, 1, count);
      }
    } while (state_of(oldest_ + ++count) != unfinished);
    oldest_ += count;
    limit_ += count;
    count_.fill(run, count);
    occupancy_.leave(now, count);
    if (released_.connected) released_->push(now, tokens.copy(run, retired_.words));
    retired_->push(now, run);
  }

  void allocate(Turn& now) {
    if (full() || !in_->can_pop(now)) return;
    const Word end = std::min(next_ + std::min<Word>(alloc_width_, in_.rate), limit_);
    Word next = next_;
    do {
      Token* token = in_->pop(now);
      if (allocated_.words > in_.words) token->words()[in_.words] = 0;
      ticket_.set(token, next & ticket_.mask());
      unsent_[next & entry_mask()] = token;
    } while (++next != end && in_->can_pop(now));
    occupancy_.enter(now, next - std::exchange(next_, next));
  }

  // Returns whether the rate left some for the next cycle.
  bool send(Turn& now) {
    for (const Word end = next_sent_ + allocated_.rate; next_sent_ != next_; ++next_sent_) {
      if (next_sent_ == end) return true;
      if (!allocated_->can_push(now)) break;
      allocated_->push(now, unsent_[next_sent_ & entry_mask()]);
    }
    return false;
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

  Zeroed<State> states_{entry_mask() + 1};
  Zeroed<Token*> unsent_{entry_mask() + 1};
  // Tickets that have not wrapped, in rising order. Allocation stops at the limit.
  Word oldest_ = 0, next_sent_ = 0, next_ = 0, limit_ = entries_;
  bool told_full_ = false;
};

}  // namespace gfsim::providers
