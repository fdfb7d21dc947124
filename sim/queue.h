// SimQueue: an ordered FIFO between one producer and one consumer, which wakes each when it should run.
#pragma once

#include "sim/kernel.h"
#include "sim/observer.h"
#include "sim/queue_shape.h"
#include "sim/token.h"

namespace gfsim {

// Blocks keep to the rate themselves; the every-epoch mode checks that they do.
class SimQueue {
 public:
  SimQueue(const QueueShape& shape, Time period, Kernel& kernel, std::uint64_t producer_bit,
           std::uint64_t consumer_bit);
  SimQueue(const SimQueue&) = delete;
  SimQueue& operator=(const SimQueue&) = delete;

  // The consumer's side. It is woken whenever a token becomes visible.
  bool can_pop(Time now) const { return head_->visible_at <= now; }
  bool empty() const { return head_->visible_at == never; }  // of tokens in flight too
  Token* front() const { return head_->token; }

  Token* pop(Time now) {
    Slot& slot = *head_;
    Token* token = slot.token;
    head_ = slot.next;
    slot.visible_at = never;
    slot.free_at = now + refill_ticks_;
    if (slow_pop_) [[unlikely]] {
      finish_slow_pop(now, token);
    } else {
      *producer_mask_ |= std::exchange(waiting_producer_, 0);
    }
    return token;
  }

  // The producer's side. A refusal asks for it to be woken when there is room.
  bool can_push(Time now) {
    if (tail_->free_at <= now) return true;
    await(now, *tail_);
    return false;
  }

  void push(Time now, Token* token) {
    Slot& slot = *tail_;
    tail_ = slot.next;
    slot.token = token;
    slot.visible_at = now + latency_ticks_;
    slot.free_at = never;
    *consumer_mask_ |= consumer_bit_;
    *lane_mask_ |= lane_bit_;
    if (slow_push_) [[unlikely]] {
      finish_slow_push(now, token);
    }
  }

  // How many tokens can be popped, or pushed, up to the rate. Ask before the epoch's first transfer.
  std::size_t available(Time now) const {
    std::size_t count = 0;
    for (const Slot* slot = head_; count < rate_ && slot->visible_at <= now; slot = slot->next) ++count;
    return count;
  }

  std::size_t room(Time now) {
    std::size_t count = 0;
    const Slot* slot = tail_;
    for (; count < rate_ && slot->free_at <= now; slot = slot->next) ++count;
    if (count < rate_) await(now, *slot);
    return count;
  }

  // The token `position` places behind the front.
  Token* peek(std::size_t position) const {
    return slots_[(static_cast<std::size_t>(head_ - slots_.data()) + position) % slots_.size()].token;
  }

  // Lets a consumer of many queues visit only those that have had a push.
  void mark_on_push(std::uint64_t& mask, std::uint64_t bit) {
    lane_mask_ = &mask;
    lane_bit_ = bit;
  }

  std::size_t rate() const { return rate_; }
  std::size_t depth() const { return slots_.size(); }
  Time period() const { return period_; }
  std::size_t size() const;
  // One past the tick of the last transfer; 0 if there was none.
  Time active_until() const;
  void tap(Transfer transfer, Tap& tap);

 private:
  // A slot's two times hold the whole timing rule, so the hot path never reads the queue's shape.
  struct Slot {
    Token* token = nullptr;
    Time visible_at = never, free_at = 0;
    Slot* next = nullptr;
  };

  void await(Time now, const Slot& slot) {
    if (slot.free_at == never) {
      waiting_producer_ = producer_bit_;
    } else {
      kernel_.wake_at(now, slot.free_at, producer_bit_);
    }
  }

  [[gnu::noinline]] void finish_slow_push(Time now, const Token* token) {
    if (latency_ticks_ > 1) kernel_.wake_at(now, now + latency_ticks_, consumer_bit_);
    for (Tap* tap : push_taps_) tap->see(now, token->words());
  }

  [[gnu::noinline]] void finish_slow_pop(Time now, const Token* token) {
    if (refill_ticks_ > 1 && waiting_producer_ != 0) kernel_.wake_at(now, now + refill_ticks_, producer_bit_);
    *producer_mask_ |= std::exchange(waiting_producer_, 0);
    for (Tap* tap : pop_taps_) tap->see(now, token->words());
  }

  // The kernel's mask for a wake `delay` ticks ahead. Longer delays take a timer on the slow path.
  std::uint64_t* mask_for(Time delay);

  Slot *head_, *tail_;
  Time latency_ticks_, refill_ticks_;
  std::uint64_t *consumer_mask_, *producer_mask_, *lane_mask_ = &unread_mask_;
  std::uint64_t consumer_bit_, producer_bit_, lane_bit_ = 0, waiting_producer_ = 0, unread_mask_ = 0;
  bool slow_push_, slow_pop_;
  std::size_t rate_;
  Time period_;
  Kernel& kernel_;
  std::vector<Slot> slots_;
  std::vector<Tap*> push_taps_, pop_taps_;
};

}  // namespace gfsim
