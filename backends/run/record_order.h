#pragma once

#include <deque>

#include "backends/run/result.h"

namespace gfsim {

// A block's units retire their tokens apart. This gives listeners one row for each record, in the block's
// order.
class RecordOrder final : public RetireListener {
 public:
  // The label of a token that is not its record's main one.
  static constexpr std::uint64_t helper = ~std::uint64_t{0};

  explicit RecordOrder(std::vector<RetireListener*> listeners) : listeners_(std::move(listeners)) {}

  void retired(std::uint32_t block, std::span<const Executed> tokens) override {
    Pending& pending = blocks_[block];
    for (const Executed& token : tokens) {
      if (token.sequence == helper) continue;
      const std::size_t place = token.position - pending.first;
      if (place >= pending.rows.size()) pending.rows.resize(place + 1, {.sequence = helper});
      pending.rows[place] = token;
    }
    ready_.clear();
    for (; !pending.rows.empty() && pending.rows.front().sequence != helper;
         pending.rows.pop_front(), ++pending.first)
      ready_.push_back(pending.rows.front());
    if (ready_.empty()) return;
    for (RetireListener* listener : listeners_) listener->retired(block, ready_);
  }

 private:
  struct Pending {
    std::uint32_t first = 0;
    std::deque<Executed> rows;
  };

  std::vector<RetireListener*> listeners_;
  std::map<std::uint32_t, Pending> blocks_;
  std::vector<Executed> ready_;
};

}  // namespace gfsim
