#pragma once

#include <utility>

#include "sim/kernel/binding.h"

namespace gfsim::providers {

// For each id, which generation was last announced, and the tokens that wait for the next announcement.
// At first generation 1 counts as announced.
class Scoreboard {
 public:
  explicit Scoreboard(std::size_t ids) : states_(ids) {}

  // Counts the id among the token's `pending`, unless that generation has been announced.
  void await(std::size_t id, Word generation, Token* token) {
    const std::uint32_t state = states_[id];
    if ((state & 1) != generation) return;
    if (free_ == 0) [[unlikely]] {
      grow();
    }
    const std::uint32_t waiter = std::exchange(free_, waiters_[free_].next);
    waiters_[waiter] = {token, state >> 1};
    states_[id] = waiter << 1 | (state & 1);
    ++token->pending;
  }

  // Calls `ready` for each token that waited for nothing else.
  void announce(std::size_t id, Word generation, auto&& ready) {
    std::uint32_t waiter = std::exchange(states_[id], static_cast<std::uint32_t>(generation ^ 1)) >> 1;
    while (waiter != 0) {
      Token* token = waiters_[waiter].token;
      waiter = std::exchange(waiters_[waiter].next, std::exchange(free_, waiter));
      if (--token->pending == 0) ready(token);
    }
  }

  // Takes back the announcement of generation 0.
  void retract(std::size_t id) { states_[id] &= ~1U; }

 private:
  struct Waiter {
    Token* token = nullptr;
    std::uint32_t next = 0;  // 0 ends a list
  };

  [[gnu::noinline]] void grow() {
    free_ = static_cast<std::uint32_t>(waiters_.size());
    waiters_.emplace_back();
  }

  Zeroed<std::uint32_t> states_;  // the first waiter, above a bit that is set if generation 0 was the last
  std::vector<Waiter> waiters_ = std::vector<Waiter>(1);
  std::uint32_t free_ = 0;
};

}  // namespace gfsim::providers
