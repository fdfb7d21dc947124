// SimQueue: an ordered FIFO between one producer and one consumer, which wakes each when it should run.
#pragma once

#include <memory>
#include <utility>

#include "sim/kernel/kernel.h"
#include "sim/kernel/token.h"
#include "sim/kernel/wiring.h"
#include "sim/observer.h"

namespace gfsim {

// The state, which the machine owns. Each of its two blocks borrows an End, and uses it through a QueueView.
class SimQueue {
  struct Slot;

 public:
  // Where the producer will push next, or the consumer pop. It lies in the block, which saves each transfer a
  // load.
  struct End {
    Slot* slot = nullptr;
    SimQueue* queue = nullptr;
  };

  SimQueue(const Wiring& wiring, Kernel& kernel, std::size_t producer_slot, std::size_t consumer_slot);
  SimQueue(const SimQueue&) = delete;
  SimQueue& operator=(const SimQueue&) = delete;

  // `end` stays where it is from now on.
  void lend(Transfer transfer, End& end);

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

  enum PopDuty : std::uint8_t { wake_producer = 1, tell_tap = 2 };

  // A slot's two times hold the whole timing rule.
  struct Slot {
    Token* token = nullptr;
    Time visible_at = never, free_at = 0;
    Slot* next = nullptr;
    unsigned pop_duties = 0;
    bool push_is_tapped = false;
  };

  struct Flag {
    void mark() const { *mask |= bit; }
    std::uint64_t* mask;
    std::uint64_t bit;
  };

  [[gnu::noinline]] void wake_producer_later(Time now) {
    kernel_.wake_at(now, now + wiring_.refill, producer_slot_);
  }

  std::uint64_t unread_mask_ = 0;
  Flag consumer_lane_{&unread_mask_, 0}, producer_lane_{&unread_mask_, 0};
  Wiring wiring_;
  Tap *push_tap_ = nullptr, *pop_tap_ = nullptr;
  const End *head_ = nullptr, *tail_ = nullptr;
  Kernel& kernel_;
  std::size_t producer_slot_;
  std::vector<Slot> slots_;
  std::vector<std::unique_ptr<Tap>> own_taps_;
};

// One end of a queue, with as much of its wiring as is known at compile time.
// The ports in ports.h keep to the rate, and the every-epoch mode checks that they do.
template <Wiring known>
class QueueView {
 public:
  explicit QueueView(SimQueue::End& end) : end_(end) {}
  const QueueView* operator->() const { return this; }

  // The consumer's side. It is woken whenever a token becomes visible.
  bool can_pop(Time now) const { return end_.slot->visible_at <= now; }
  bool empty() const { return end_.slot->visible_at == never; }  // of tokens in flight too
  Token* front() const { return end_.slot->token; }
  // `can_pop`, for a block that has popped so many tokens in this epoch.
  bool has_more_than(std::size_t popped, Time now) const {
    return (known.depth == not_known || popped < known.depth) && can_pop(now);
  }

  Token* pop(Turn& now) const {
    Slot& slot = step();
    Token* token = slot.token;
    slot.free_at = now + wired<&Wiring::refill>();
    slot.visible_at = never;
    if (slot.pop_duties != 0) [[unlikely]] {
      if ((slot.pop_duties & SimQueue::wake_producer) != 0) {
        slot.pop_duties &= SimQueue::tell_tap;
        queue().producer_lane_.mark();
        wake_producer(now);
      }
      if (slot.pop_duties != 0) queue().pop_tap_->see(now, token->words());
    }
    return token;
  }

  // The producer's side. A refusal asks for it to be woken when there is room.
  bool can_push(Turn& now) const {
    if (end_.slot->free_at <= now) [[likely]] {
      return true;
    }
    await(now, *end_.slot);
    return false;
  }

  void push(Turn& now, Token* token) const {
    Slot& slot = step();
    slot.token = token;
    slot.visible_at = now + wired<&Wiring::latency>();
    slot.free_at = never;
    now.wakes |= {wired<&Wiring::consumer_due>(), wired<&Wiring::consumer_next>()};
    if (wired<&Wiring::marks_lane>() != 0) queue().consumer_lane_.mark();
    if (slot.push_is_tapped) [[unlikely]] {
      queue().push_tap_->see(now, token->words());
    }
  }

  // Whether no pop has made room yet, for this epoch or the next.
  bool full() const { return end_.slot->free_at == never; }

  // The tokens that take up room in this epoch. Free slots follow the producer's end, so it is a bisection.
  std::size_t held(Time now) const {
    const std::vector<Slot>& slots = queue().slots_;
    const auto is_free = [&](const Slot& slot) { return slot.free_at <= now; };
    const Slot *first = slots.data(), *tail = end_.slot, *last = first + slots.size();
    const Slot* taken = std::partition_point(tail, last, is_free);
    if (taken != last) return slots.size() - static_cast<std::size_t>(taken - tail);
    return static_cast<std::size_t>(tail - std::partition_point(first, tail, is_free));
  }

  // How many tokens can be popped, or pushed, up to the rate. Ask before the epoch's first transfer.
  std::size_t available(Time now) const {
    std::size_t count = 0;
    for (const Slot* slot = end_.slot; count < rate() && slot->visible_at <= now; slot = slot->next) ++count;
    return count;
  }

  std::size_t room(Turn& now) const {
    std::size_t count = 0;
    Slot* slot = end_.slot;
    for (; count < rate() && slot->free_at <= now; slot = slot->next) ++count;
    if (count < rate()) await(now, *slot);
    return count;
  }

  std::size_t rate() const { return wired<&Wiring::rate>(); }
  Time period() const { return wired<&Wiring::period>(); }

 private:
  using Slot = SimQueue::Slot;

  SimQueue& queue() const { return *end_.queue; }

  template <std::uint64_t Wiring::* member>
  std::uint64_t wired() const {
    return known.*member != not_known ? known.*member : queue().wiring_.*member;
  }

  Slot& step() const { return known.depth == 1 ? *end_.slot : *std::exchange(end_.slot, end_.slot->next); }

  // Of a slot that is not free. With no latency the consumer runs later, and with refill a pop frees at once.
  static bool is_popped(const Slot& slot) {
    return known.latency != 0 && known.refill != 0 && slot.free_at != never;
  }

  void await(Turn& now, Slot& slot) const {
    if (is_popped(slot)) {
      wake_producer(now);
    } else {
      slot.pop_duties |= SimQueue::wake_producer;
    }
  }

  void wake_producer(Turn& now) const {
    now.wakes |= {wired<&Wiring::producer_due>(), wired<&Wiring::producer_next>()};
    if ((wired<&Wiring::producer_due>() | wired<&Wiring::producer_next>()) == 0)
      queue().wake_producer_later(now);
  }

  SimQueue::End& end_;
};

}  // namespace gfsim
