// The event-driven kernel: which blocks run in which epoch. Bit i of a mask is place i in the schedule.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <queue>
#include <utility>

#include "sim/types.h"
#include "support/error.h"

namespace gfsim {

// In a graph of more than 64 blocks, neighbours in the schedule share a bit and run together.
constexpr std::size_t schedule_slot(std::size_t block, std::size_t blocks) {
  return block / ((blocks + 63) / 64);
}

class Kernel {
 public:
  std::uint64_t due = 0;   // to run in this epoch, if their turn has not passed
  std::uint64_t next = 0;  // to run one tick later

  // `when` has not been run yet. `now` is the epoch being run or, between runs, `time()`.
  void wake_at(Time now, Time when, std::uint64_t blocks) {
    if (when - now >= wheel_ticks) return wake_much_later(when, blocks);
    wheel_[when % wheel_ticks] |= blocks;
    wheel_used_ |= std::uint64_t{1} << (when % wheel_ticks);
  }

  // Between runs: the first tick that has not been run.
  Time time() const { return time_; }
  Time next_event() const { return next_event(time_); }
  // Makes `run` return after the current epoch.
  void interrupt() { until_ = 0; }
  // Lets idle time pass. No event may lie before `time`.
  void idle_until(Time time) { time_ = std::max(time_, time); }

  // Calls `epoch(now)` for each tick before `until` at which some block is due.
  template <class Epoch>
  void run(Time until, Epoch&& epoch) {
    until_ = until;
    Time time = time_;
    for (Time now = 0; (now = next_event(time)) < until_; time = now + 1) {
      due = std::exchange(next, 0) | std::exchange(wheel_[now % wheel_ticks], 0);
      wheel_used_ &= ~(std::uint64_t{1} << (now % wheel_ticks));
      if (first_far_ == now) take_far_timers(now);
      epoch(now);
    }
    time_ = time;
  }

 private:
  static constexpr Time wheel_ticks = 64;
  using Timer = std::pair<Time, std::uint64_t>;

  Time next_event(Time from) const {
    if (next != 0) return from;
    const std::uint64_t ahead = std::rotr(wheel_used_, static_cast<int>(from % wheel_ticks));
    return std::min(ahead == 0 ? never : from + static_cast<Time>(std::countr_zero(ahead)), first_far_);
  }

  [[gnu::noinline]] void wake_much_later(Time when, std::uint64_t blocks) {
    if (when >= time_limit) throw Error("simulated time passes the limit of 2^48 cycles; check the prices");
    far_.emplace(when, blocks);
    first_far_ = far_.top().first;
  }

  [[gnu::noinline]] void take_far_timers(Time now) {
    for (; !far_.empty() && far_.top().first == now; far_.pop()) due |= far_.top().second;
    first_far_ = far_.empty() ? never : far_.top().first;
  }

  Time time_ = 0, until_ = 0, first_far_ = never;
  std::uint64_t wheel_used_ = 0;
  std::array<std::uint64_t, wheel_ticks> wheel_{};
  std::priority_queue<Timer, std::vector<Timer>, std::greater<>> far_;
};

}  // namespace gfsim
