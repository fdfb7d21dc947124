#pragma once

#include <algorithm>
#include <array>
#include <queue>

#include "sim/types.h"

namespace gfsim {

// Numbers below `never`, least first. Mostly there are only a few, which a sorted array keeps for a third of
// the cost of a heap; the heap takes those that do not fit.
class TimerQueue {
 public:
  // `never` if there is none.
  std::uint64_t least() const { return std::min(few_[count_], least_of_rest_); }

  void push(std::uint64_t item) {
    if (count_ + 1 == few_.size()) [[unlikely]] {
      return push_rest(item);
    }
    std::size_t place = ++count_;
    for (; few_[place - 1] < item; --place) few_[place] = few_[place - 1];
    few_[place] = item;
  }

  void pop() {
    if (least_of_rest_ < few_[count_]) [[unlikely]] {
      return pop_rest();
    }
    --count_;
  }

 private:
  [[gnu::noinline]] void push_rest(std::uint64_t item) {
    rest_.push(item);
    least_of_rest_ = rest_.top();
  }

  [[gnu::noinline]] void pop_rest() {
    rest_.pop();
    least_of_rest_ = rest_.empty() ? never : rest_.top();
  }

  std::array<std::uint64_t, 16> few_{never};  // in falling order, after the `never`
  std::size_t count_ = 0;
  std::uint64_t least_of_rest_ = never;
  std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> rest_;
};

}  // namespace gfsim
