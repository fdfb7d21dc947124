// The event-driven kernel: which blocks run in which epoch. Bit i of a mask is place i in the schedule.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "sim/timer_queue.h"
#include "support/error.h"

namespace gfsim {

// In a graph of more than 64 blocks, neighbours in the schedule share a bit and run together.
constexpr std::size_t schedule_slot(std::size_t block, std::size_t blocks) {
  return block / ((blocks + 63) / 64);
}

// Blocks that are to run soon. Anything later takes a timer.
struct Wakes {
  void operator|=(const Wakes& more) {
    due |= more.due;
    next |= more.next;
  }

  std::uint64_t due = 0;   // in this epoch, if their turn has not passed
  std::uint64_t next = 0;  // one tick later
};

class Kernel {
 public:
  // `when` has not been run yet. `now` is the epoch being run or, between runs, `time()`.
  void wake_at(Time now, Time when, std::size_t slot) {
    if (when - now >= wheel_ticks) return wake_much_later(when, slot);
    wheel_[when % wheel_ticks] |= std::uint64_t{1} << slot;
    soon_ |= std::uint64_t{1} << (when - now);
  }

  // Between runs: makes the blocks due at `time()`.
  void wake(std::uint64_t blocks) { next_ |= blocks; }
  // Between runs: the first tick that has not been run.
  Time time() const { return time_; }
  Time next_event() const { return next_ != 0 ? time_ : next_timer(time_); }
  // Makes `run` return after the current epoch.
  void interrupt() { until_ = 0; }
  // Lets idle time pass. No event may lie before `time`.
  void idle_until(Time time) { time_ = skip(time_, std::max(time_, time)); }

  // Calls `epoch(now, due)` for each tick before `until` at which some block is due. It returns the blocks
  // that are due one tick later.
  template <class Epoch>
  void run(Time until, Epoch&& epoch) {
    until_ = until;
    std::uint64_t next = next_;
    Time now = time_;
    for (;; now = skip(now, now + 1)) {
      if (next == 0) {
        const Time timer = next_timer(now);
        if (timer >= until_) break;
        now = skip(now, timer);
      } else if (now >= until_) {
        break;
      }
      next = epoch(now, next | take_timers(now));
    }
    next_ = next;
    time_ = now;
  }

 private:
  static constexpr Time wheel_ticks = 64, slots = 64;

  Time next_timer(Time now) const {
    return std::min(soon_ == 0 ? never : now + lowest_bit(soon_), first_far_);
  }

  // No timer is left before `later`, so after a whole turn the wheel is empty.
  Time skip(Time now, Time later) {
    soon_ >>= (later - now) % wheel_ticks;
    return later;
  }

  std::uint64_t take_timers(Time now) {
    const std::uint64_t near = std::exchange(wheel_[now % wheel_ticks], 0);
    if (first_far_ != now) [[likely]] {
      return near;
    }
    return near | take_far_timers(now);
  }

  [[noreturn, gnu::noinline]] static void refuse_time() {
    throw Error("simulated time passes the limit of 2^48 cycles; check the prices");
  }

  void wake_much_later(Time when, std::size_t slot) {
    if (when >= time_limit) refuse_time();
    far_.push(when * slots + slot);
    first_far_ = std::min(first_far_, when);
  }

  std::uint64_t take_far_timers(Time now) {
    std::uint64_t due = 0;
    do {
      due |= std::uint64_t{1} << far_.least() % slots;
      far_.pop();
      first_far_ = far_.least() == never ? never : far_.least() / slots;
    } while (first_far_ == now);
    return due;
  }

  Time time_ = 0, until_ = 0, first_far_ = never;
  std::uint64_t next_ = 0;
  std::uint64_t soon_ = 0;  // bit i: the wheel has timers for i ticks from now
  std::array<std::uint64_t, wheel_ticks> wheel_{};
  TimerQueue far_;  // each is a time, above a slot
};

// One block's turn in an epoch, which stands for its time. It is a local variable of the code that runs the
// block, so what the block's transfers ask of the kernel gathers in registers.
struct Turn {
  operator Time() const { return time; }
  // Asks for another turn in the block's next cycle.
  void again(bool needed = true) { wants_another |= needed; }

  Time time;
  Wakes wakes;
  bool wants_another = false;
};

}  // namespace gfsim
