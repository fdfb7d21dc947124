// SimQueue: an ordered FIFO between one producer and one consumer, which wakes each when it should run.
#pragma once

#include <memory>

#include "sim/kernel.h"
#include "sim/observer.h"
#include "sim/token.h"
#include "sim/wiring.h"

namespace gfsim {

// The state, which the machine owns. Blocks reach it through a QueueView.
class SimQueue {
 public:
  SimQueue(std::size_t depth, const Wiring& wiring, Kernel& kernel, std::size_t producer_slot,
           std::size_t consumer_slot);
  SimQueue(const SimQueue&) = delete;
  SimQueue& operator=(const SimQueue&) = delete;

  // These let a block with many queues visit only those that have had a push, or the pop that it waited for.
  void mark_on_push(std::uint64_t& mask, std::uint64_t bit) { consumer_lane_ = {&mask, bit}; }
  void mark_on_room(std::uint64_t& mask, std::uint64_t bit) { producer_lane_ = {&mask, bit}; }

  std::size_t size() const;
  // One past the tick of the last transfer; 0 if there was none.
  Time active_until() const;
  void tap(Transfer transfer, Tap& tap);

 private:
  template <Wiring known>
  friend class QueueView;

  // A slot's two times hold the whole timing rule.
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
  enum PopDuty : std::uint8_t { wake_producer = 1, tell_tap = 2 };

  [[gnu::noinline]] void wake_producer_later(Time now) {
    kernel_.wake_at(now, now + wiring_.refill, producer_slot_);
  }

  Slot *head_, *tail_;
  Tap *push_tap_ = nullptr, *pop_tap_ = nullptr;
  unsigned pop_duties_ = 0;
  Wiring wiring_;
  std::uint64_t unread_mask_ = 0;
  Flag consumer_lane_{&unread_mask_, 0}, producer_lane_{&unread_mask_, 0};
  Kernel& kernel_;
  std::size_t producer_slot_;
  std::vector<Slot> slots_;
  std::vector<std::unique_ptr<Tap>> own_taps_;
};

// A queue, with as much of its wiring as is known at compile time.
// Blocks keep to the rate themselves; the every-epoch mode checks that they do.
template <Wiring known>
class QueueView {
 public:
  explicit QueueView(SimQueue& queue) : queue_(queue) {}
  const QueueView* operator->() const { return this; }

  // The consumer's side. It is woken whenever a token becomes visible.
  bool can_pop(Time now) const { return queue_.head_->visible_at <= now; }
  bool empty() const { return queue_.head_->visible_at == never; }  // of tokens in flight too
  Token* front() const { return queue_.head_->token; }

  Token* pop(Turn& now) const {
    Slot& slot = *queue_.head_;
    Token* token = slot.token;
    queue_.head_ = slot.next;
    slot.free_at = now + wired<&Wiring::refill>();
    slot.visible_at = never;
    if (queue_.pop_duties_ != 0) [[unlikely]] {
      if ((queue_.pop_duties_ & SimQueue::wake_producer) != 0) {
        queue_.pop_duties_ &= SimQueue::tell_tap;
        queue_.producer_lane_.mark();
        wake_producer(now);
      }
      if (queue_.pop_duties_ != 0) queue_.pop_tap_->see(now, token->words());
    }
    return token;
  }

  // The producer's side. A refusal asks for it to be woken when there is room.
  bool can_push(Turn& now) const {
    if (queue_.tail_->free_at <= now) [[likely]] {
      return true;
    }
    await(now, *queue_.tail_);
    return false;
  }

  void push(Turn& now, Token* token) const {
    Slot& slot = *queue_.tail_;
    queue_.tail_ = slot.next;
    slot.token = token;
    slot.visible_at = now + wired<&Wiring::latency>();
    slot.free_at = never;
    now.wakes |= {wired<&Wiring::consumer_due>(), wired<&Wiring::consumer_next>()};
    if (wired<&Wiring::marks_lane>() != 0) queue_.consumer_lane_.mark();
    if (queue_.push_tap_ != nullptr) [[unlikely]] {
      queue_.push_tap_->see(now, token->words());
    }
  }

  // With no slot popped yet, so that only a later pop can make room.
  bool full() const { return queue_.tail_->free_at == never; }

  // How many tokens can be popped, or pushed, up to the rate. Ask before the epoch's first transfer.
  std::size_t available(Time now) const {
    std::size_t count = 0;
    for (const Slot* slot = queue_.head_; count < rate() && slot->visible_at <= now; slot = slot->next)
      ++count;
    return count;
  }

  std::size_t room(Turn& now) const {
    std::size_t count = 0;
    const Slot* slot = queue_.tail_;
    for (; count < rate() && slot->free_at <= now; slot = slot->next) ++count;
    if (count < rate()) await(now, *slot);
    return count;
  }

  std::size_t rate() const { return wired<&Wiring::rate>(); }
  Time period() const { return wired<&Wiring::period>(); }

 private:
  using Slot = SimQueue::Slot;

  template <std::uint64_t Wiring::* member>
  std::uint64_t wired() const {
    return known.*member != not_known ? known.*member : queue_.wiring_.*member;
  }

  // A slot that is empty and not yet free was popped in this epoch.
  void await(Turn& now, const Slot& slot) const {
    if (slot.free_at == never) {
      queue_.pop_duties_ |= SimQueue::wake_producer;
    } else {
      wake_producer(now);
    }
  }

  void wake_producer(Turn& now) const {
    now.wakes |= {wired<&Wiring::producer_due>(), wired<&Wiring::producer_next>()};
    if (wired<&Wiring::refill>() > 1) queue_.wake_producer_later(now);
  }

  SimQueue& queue_;
};

}  // namespace gfsim
