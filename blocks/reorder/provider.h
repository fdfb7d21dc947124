#pragma once

#include <utility>

#include "blocks/reorder/keyed_tokens.h"
#include "blocks/reorder/limits.h"
#include "sim/kernel/ports.h"

namespace gfsim::providers {

template <class B>
class Reorder final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) {
    if (by_.count != 0) return order_by_key(now);
    for (auto done = done_.reader(now); done.ready();) finish(now, done.pop());
    if (state_of(oldest_) != unfinished) retire_ == runs ? retire_run(now) : retire_tickets(now);
    allocate(now);
    for (auto out = allocated_.writer(now); next_sent_ != next_ && out.ready(); ++next_sent_)
      out.push(token_of(next_sent_));
    if (hold_.connected && told_full_ != full()) tell_source(now);
  }

 private:
  enum State : std::uint8_t { unfinished, finished, faulted };
  enum Retirement : std::uint8_t { whole_tokens, runs };

  void order_by_key(Turn& now) {
    const auto has_room = [&] { return occupancy_.level() < entries_ && !keyed_.has(by_.get(in_->front())); };
    for (auto in = in_.reader(now); in.ready() && has_room();) {
      Token* token = in.pop();
      keyed_.insert(by_.get(token), token);
      occupancy_.enter(now);
    }
    const std::size_t retired = retire_tokens(
        now, [&] { return keyed_.has(next_key_); },
        [&] { return keyed_.remove(std::exchange(next_key_, (next_key_ + 1) & by_.mask())); });
    now.again(retired > 0 && in_->can_pop(now));
  }

  // Pushes `take()` while `is_finished()`, and returns how many times.
  std::size_t retire_tokens(Turn& now, auto&& is_finished, auto&& take) {
    if (!is_finished() || (released_.connected && !released_->can_push(now))) return 0;
    std::size_t count = 0;
    for (auto out = retired_.writer(now, width_); is_finished() && out.ready(); ++count) {
      out.push(take());
      occupancy_.leave(now);
    }
    if (count == 0 || !released_.connected) return count;
    Token* run = tokens.make(released_.words);
    released_count_.fill(run, count);
    released_->push(now, run);
    return count;
  }

  Token*& token_of(Word ticket) { return tokens_[ticket & entry_mask()]; }
  Word entry_mask() const { return ticket_.mask() >> 2; }
  State& state_of(Word ticket) { return states_[ticket & entry_mask()]; }
  bool is_at_width(std::size_t count) const { return width_ < max_reorder_entries && count == width_; }
  bool full() const { return next_ == limit_; }

  void finish(Time now, Token* token) {
    const Word ticket = ticket_.get(token);
    const bool was_sent = ((ticket - oldest_) & ticket_.mask()) < next_sent_ - oldest_;
    if (!was_sent || state_of(ticket) != unfinished)
      refuse(now, "a completion of a ticket that is not out", ticket);
    state_of(ticket) = fault_.get(token) != 0 ? faulted : finished;
    if (retire_ == runs) return tokens.release(token);
    token_of(ticket) = token;
  }

  void retire_tickets(Turn& now) {
    limit_ += retire_tokens(
        now, [&] { return state_of(oldest_) != unfinished; },
        [&] {
          state_of(oldest_) = unfinished;
          return token_of(oldest_++);
        });
  }

  void retire_run(Turn& now) {
    if (!retired_->can_push(now) || (released_.connected && !released_->can_push(now))) return;
    Token* run = tokens.make(retired_.words);
    first_.fill(run, oldest_ & ticket_.mask());
    std::size_t count = 0;
    do {
      if (std::exchange(state_of(oldest_ + count), unfinished) == faulted) [[unlikely]] {
        faults_.fill(run, 1, count);
      }
      ++count;
    } while (state_of(oldest_ + count) != unfinished && !is_at_width(count));
    if (is_at_width(count)) now.again(state_of(oldest_ + count) != unfinished);
    oldest_ += count;
    limit_ += count;
    count_.fill(run, count);
    occupancy_.leave(now, count);
    if (released_.connected) released_->push(now, tokens.copy(run, retired_.words));
    retired_->push(now, run);
  }

  void allocate(Turn& now) {
    auto in = in_.reader(now, alloc_width_);
    Word next = next_;
    for (; next != limit_ && in.ready(); ++next) {
      Token* token = in.pop();
      if (allocated_.words > in_.words) token->words()[in_.words] = 0;
      ticket_.set(token, next & ticket_.mask());
      token_of(next) = token;
    }
    if (next != next_) occupancy_.enter(now, next - std::exchange(next_, next));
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
  Number<B, "width"> width_{site};
  Number<B, "retire"> retire_{site};
  Bits<B, "by"> by_{site};
  Bits<B, "released_count"> released_count_{site};
  Bits<B, "ticket"> ticket_{site};
  Bits<B, "fault"> fault_{site};
  Bits<B, "first"> first_{site};
  Bits<B, "count"> count_{site};
  Bits<B, "faults"> faults_{site};
  Gauge& occupancy_ = *site.gauges("entries");

  Zeroed<State> states_{entry_mask() + 1};
  Zeroed<Token*> tokens_{entry_mask() + 1};  // before they are sent, and once they are finished
  // Tickets that have not wrapped, in rising order. Allocation stops at the limit.
  Word oldest_ = 0, next_sent_ = 0, next_ = 0, limit_ = entries_;
  bool told_full_ = false;

  KeyedTokens keyed_{by_.count != 0 ? std::size_t{entries_} : 1};
  Word next_key_ = site.number("start");
};

}  // namespace gfsim::providers
