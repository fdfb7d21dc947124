// Observers see what happened, and cannot change it. Within an epoch, only one queue's order is defined.
#pragma once

#include <memory>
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
class alignas(64) Gauge {
 public:
  void enter(Time now, std::uint64_t count = 1) {
    entries_.add(now, count);
    if (taps_) [[unlikely]] {
      tell(now, count, 0);
    }
  }

  void leave(Time now, std::uint64_t count = 1) {
    exits_.add(now, count);
    if (taps_) [[unlikely]] {
      tell(now, 0, count);
    }
  }

  std::uint64_t level() const { return entries_.count - exits_.count; }
  std::uint64_t entered() const { return entries_.count; }
  // The level summed over the ticks before `end`, which is no earlier than the last change.
  Area area(Time end) const { return exits_.times() + Area{end} * level() - entries_.times(); }

  void tap(LevelTap& tap) {
    if (!taps_) taps_ = std::make_unique<std::vector<LevelTap*>>();
    taps_->push_back(&tap);
  }

 private:
  // The sum of their times is kept as two words, because GCC adds 128 bits through the stack.
  struct Events {
    void add(Time now, std::uint64_t more) {
      const Area sum = Area{now} * more;
      count += more;
      high += static_cast<Word>(sum >> 64);
      low += static_cast<Word>(sum);
      high += low < static_cast<Word>(sum) ? 1 : 0;
    }
    Area times() const { return Area{high} << 64 | low; }

    std::uint64_t count = 0, low = 0, high = 0;
  };

  [[gnu::noinline]] void tell(Time now, std::uint64_t entered, std::uint64_t left) {
    for (LevelTap* tap : *taps_) tap->change(now, entered, left);
  }

  Events entries_, exits_;
  std::unique_ptr<std::vector<LevelTap*>> taps_;
};

}  // namespace gfsim
