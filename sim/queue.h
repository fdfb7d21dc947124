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
    if (pop_duties_ != 0)
      pop_duties_ == wake_producer ? wake_waiting_producer() : finish_slow_pop(now, token);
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
    consumer_.mark();
    if (push_duties_ != 0)
      push_duties_ == mark_consumer ? consumer_lane_.mark() : finish_slow_push(now, token);
  }

  // With no slot popped yet, so that only a later pop can make room.
  bool full() const { return tail_->free_at == never; }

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

  // These let a block with many queues visit only those that have had a push, or the pop that it waited for.
  void mark_on_push(std::uint64_t& mask, std::uint64_t bit) {
    consumer_lane_ = {&mask, bit};
    push_duties_ |= mark_consumer;
  }
  void mark_on_room(std::uint64_t& mask, std::uint64_t bit) { producer_lane_ = {&mask, bit}; }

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

  struct Flag {
    void mark() const { *mask |= bit; }
    std::uint64_t* mask;
    std::uint64_t bit;
  };
  // What a transfer has to do beyond the usual. Taps and timers are slow.
  enum Duty : std::uint8_t { wake_producer = 1, mark_consumer = 1, slow = 2 };

  void await(Time now, const Slot& slot) {
    if (slot.free_at == never) {
      pop_duties_ |= wake_producer;
    } else {
      kernel_.wake_at(now, slot.free_at, producer_.bit);
    }
  }

  void wake_waiting_producer() {
    pop_duties_ &= slow;
    producer_.mark();
    producer_lane_.mark();
  }

  [[gnu::noinline]] void finish_slow_push(Time now, const Token* token) {
    consumer_lane_.mark();
    if (latency_ticks_ > 1) kernel_.wake_at(now, now + latency_ticks_, consumer_.bit);
    for (Tap* tap : push_taps_) tap->see(now, token->words());
  }

  [[gnu::noinline]] void finish_slow_pop(Time now, const Token* token) {
    if ((pop_duties_ & wake_producer) != 0) {
      if (refill_ticks_ > 1) kernel_.wake_at(now, now + refill_ticks_, producer_.bit);
      wake_waiting_producer();
    }
    for (Tap* tap : pop_taps_) tap->see(now, token->words());
  }

  // The kernel's mask for a wake `delay` ticks ahead. Longer delays take a timer on the slow path.
  std::uint64_t* mask_for(Time delay);

  Slot *head_, *tail_;
  Time latency_ticks_, refill_ticks_;
  unsigned push_duties_, pop_duties_;
  std::uint64_t unread_mask_ = 0;
  Flag consumer_, producer_, consumer_lane_{&unread_mask_, 0}, producer_lane_{&unread_mask_, 0};
  std::size_t rate_;
  Time period_;
  Kernel& kernel_;
  std::vector<Slot> slots_;
  std::vector<Tap*> push_taps_, pop_taps_;
};

}  // namespace gfsim
