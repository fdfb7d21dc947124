// The event-driven kernel: which blocks run in which epoch. Blocks go by their place in the schedule. Each
// 64 in a row are a group, and have one bit each in its masks; most graphs are a single group.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <utility>
#include <vector>

#include "sim/kernel/timer_queue.h"
#include "support/error.h"

namespace gfsim {

inline constexpr std::size_t group_blocks = 64;

constexpr std::uint64_t bit_in_group(std::size_t block) { return std::uint64_t{1} << block % group_blocks; }

// Blocks of the same group that are to run soon. Any other wake takes a timer.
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
  explicit Kernel(std::size_t blocks)
      : blocks_(blocks), groups_(blocks > group_blocks ? (blocks + group_blocks - 1) / group_blocks : 0) {}

  // `now` is the epoch being run or, between runs, `time()`. The block's turn at `when` has not passed.
  void wake_at(Time now, Time when, std::size_t block) {
    if (when - now >= wheel_ticks) return wake_much_later(when, block);
    wheel_[when % wheel_ticks] |= mark(when, block);
    soon_ |= std::uint64_t{1} << (when - now);
  }

  // Between runs: makes every block due at `time()`.
  void wake_all() {
    for (std::size_t block = 0; block < blocks_; ++block) next_ |= mark(time_, block);
  }
  // Between runs: the first tick that has not been run.
  Time time() const { return time_; }
  Time next_event() const { return next_ != 0 ? time_ : next_timer(time_); }
  // Makes `run` return after the current epoch.
  void interrupt() { until_ = 0; }
  // Lets idle time pass. No event may lie before `time`.
  void idle_until(Time time) { time_ = skip(time_, std::max(time_, time)); }

  // For a single group. Calls `epoch(now, due)` for each tick before `until` at which some block is due. It
  // returns the blocks that are due one tick later.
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

  // The same for any graph: calls `turns(group, now, due)` for each group that has blocks due, in order.
  void run_groups(Time until, auto&& turns) {
    if (groups_.empty()) return run(until, [&](Time now, std::uint64_t due) { return turns(0, now, due); });
    run(until, [&](Time now, std::uint64_t due) {
      std::uint64_t next = 0;
      while (due != 0) {
        const std::size_t bit = lowest_bit(due), end = std::min((bit + 1) << bit_shift_, groups_.size());
        for (std::size_t group = bit << bit_shift_; group < end; ++group) {
          Wheel& wheel = groups_[group];
          const std::uint64_t again = turns(group, now, std::exchange(wheel[now % wheel_ticks], 0));
          wheel[(now + 1) % wheel_ticks] |= again;
          next |= std::uint64_t{again != 0} << bit;
        }
        due = (due | std::exchange(wheel_[now % wheel_ticks], 0)) & (due ^ -due);
      }
      return next;
    });
  }

 private:
  static constexpr Time wheel_ticks = 64, most_blocks = 1U << 15;
  using Wheel = std::array<std::uint64_t, wheel_ticks>;  // a mask for each of the coming ticks

  // Returns the bit that stands for the block in the kernel's own masks. With several groups that is its
  // group's, whose wheel then says which block it was.
  std::uint64_t mark(Time when, std::size_t block) {
    if (groups_.empty()) [[likely]] {
      return bit_in_group(block);
    }
    groups_[block / group_blocks][when % wheel_ticks] |= bit_in_group(block);
    return std::uint64_t{1} << (block / group_blocks >> bit_shift_);
  }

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

  void wake_much_later(Time when, std::size_t block) {
    if (when >= time_limit) refuse_time();
    far_.push(when * most_blocks + block);
    first_far_ = std::min(first_far_, when);
  }

  std::uint64_t take_far_timers(Time now) {
    std::uint64_t due = 0;
    do {
      due |= mark(now, far_.least() % most_blocks);
      far_.pop();
      first_far_ = far_.least() == never ? never : far_.least() / most_blocks;
    } while (first_far_ == now);
    return due;
  }

  Time time_ = 0, until_ = 0, first_far_ = never;
  std::uint64_t next_ = 0;
  std::uint64_t soon_ = 0;  // bit i: the wheel has timers for i ticks from now
  Wheel wheel_{};
  TimerQueue far_;  // each is time * most_blocks + block
  std::size_t blocks_;
  std::vector<Wheel> groups_;  // empty if there is only one
  std::size_t bit_shift_ =
      std::bit_width((blocks_ - 1) / group_blocks / 64);  // past 64 groups, they share bits
};

// One block's turn in an epoch. It converts to the epoch's time, and gathers whom the block's transfers wake.
struct Turn {
  operator Time() const { return time; }
  // Asks for another turn in the block's next cycle.
  void again(bool needed = true) { wants_another |= needed; }

  Time time;
  Wakes wakes;
  bool wants_another = false;
};

}  // namespace gfsim
