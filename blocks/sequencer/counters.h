#pragma once

#include <utility>

#include "sim/kernel/binding.h"

namespace gfsim::providers {

// Counters that only rise, each with a list of those who wait for it. Waiters are numbered from 0.
class Counters {
 public:
  Counters(std::size_t counters, std::size_t waiters) : counters_(counters), waiters_(waiters) {}

  // If it has not, `waiter` is woken when it has. A waiter waits for one counter at a time.
  bool has_reached(Word counter, Word count, std::size_t waiter) {
    Counter& awaited = counters_[counter];
    if (awaited.value >= count) return true;
    if (Waiter& entry = waiters_[waiter]; entry.count == 0) {
      entry = {static_cast<std::uint32_t>(count),
               std::exchange(awaited.first, static_cast<std::uint32_t>(waiter + 1))};
    }
    return false;
  }

  void add_one(Word counter, auto&& wake) {
    const std::uint32_t value = ++counters_[counter].value;
    for (std::uint32_t* link = &counters_[counter].first; *link != 0;) {
      Waiter& entry = waiters_[*link - 1];
      if (entry.count > value) {
        link = &entry.next;
        continue;
      }
      wake(std::size_t{*link} - 1);
      entry.count = 0;
      *link = entry.next;
    }
  }

 private:
  // A link is a waiter's number plus 1, or 0 at the end of a list.
  struct Counter {
    std::uint32_t value, first;
  };
  struct Waiter {
    std::uint32_t count = 0, next = 0;
  };

  Zeroed<Counter> counters_;
  std::vector<Waiter> waiters_;
};

}  // namespace gfsim::providers
