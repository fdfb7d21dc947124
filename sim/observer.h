// Observers see what happened, and cannot change it. Within an epoch, only one queue's order is defined.
#pragma once

#include <vector>

#include "sim/types.h"

namespace gfsim {

enum class Transfer : std::uint8_t { push, pop };

// Sees the pushes, or the pops, of a queue.
class Tap {
 public:
  virtual ~Tap() = default;
  virtual void see(Time now, const Word* token) = 0;
};

template <class Function>
class FunctionTap final : public Tap {
 public:
  explicit FunctionTap(Function function) : function_(std::move(function)) {}
  void see(Time now, const Word* token) override { function_(now, token); }

 private:
  Function function_;
};

// Sees how many things enter and leave a queue or a gauge.
class LevelTap {
 public:
  virtual ~LevelTap() = default;
  virtual void change(Time now, std::uint64_t entered, std::uint64_t left) = 0;
};

// How full something inside a block is: a ROB, a window, an engine.
class Gauge {
 public:
  void enter(Time now, std::uint64_t count = 1) {
    entered_ += count;
    area_ -= Area{now} * count;
    if (tapped_) [[unlikely]] {
      tell(now, count, 0);
    }
  }

  void leave(Time now, std::uint64_t count = 1) {
    left_ += count;
    area_ += Area{now} * count;
    if (tapped_) [[unlikely]] {
      tell(now, 0, count);
    }
  }

  std::uint64_t level() const { return entered_ - left_; }
  std::uint64_t entered() const { return entered_; }
  // The level summed over the ticks before `end`, which is no earlier than the last change.
  Area area(Time end) const { return area_ + Area{end} * level(); }

  void tap(LevelTap& tap) {
    taps_.push_back(&tap);
    tapped_ = true;
  }

 private:
  [[gnu::noinline]] void tell(Time now, std::uint64_t entered, std::uint64_t left) {
    for (LevelTap* tap : taps_) tap->change(now, entered, left);
  }

  Area area_ = 0;
  std::uint64_t entered_ = 0, left_ = 0;
  bool tapped_ = false;
  std::vector<LevelTap*> taps_;
};

}  // namespace gfsim
