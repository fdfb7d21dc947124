#pragma once

#include <algorithm>

#include "reports/views/selection.h"

namespace gfsim {

// Turns the changes of a queue or a gauge into calls of `held(begin, end, level)`, which cover the selected
// cycles in order. A level counts as it stands at the end of an epoch.
template <class Consumer>
class LevelSpans final : public LevelTap {
 public:
  LevelSpans(CycleRange cycles, Consumer consumer)
      : consumer_(std::move(consumer)), since_(cycles.begin), end_(cycles.end) {}

  void change(Time now, std::uint64_t entered, std::uint64_t left) override {
    pass(now);
    level_ += entered - left;
  }

  // Reports the cycles before `now`.
  void pass(Time now) {
    now = std::min(now, end_);
    if (now <= since_) return;
    consumer_.held(since_, now, level_);
    since_ = now;
  }

  // `index` counts the graph's gauges and then its queues.
  void attach(Machine& machine, std::size_t index) {
    const std::size_t gauges = machine.graph().gauges.size();
    if (index < gauges) return machine.gauge(index).tap(*this);
    machine.watch(index - gauges, Transfer::push, [this](Time now, const Word*) { change(now, 1, 0); });
    machine.watch(index - gauges, Transfer::pop, [this](Time now, const Word*) { change(now, 0, 1); });
  }

  Time passed() const { return since_; }
  Consumer& consumer() { return consumer_; }

 private:
  Consumer consumer_;
  Time since_, end_;
  std::uint64_t level_ = 0;
};

}  // namespace gfsim
