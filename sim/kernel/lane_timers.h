// When each of a block's lanes is due, at a cost that follows the lanes that are due and not their number.
#pragma once

#include <utility>

#include "sim/kernel/binding.h"

namespace gfsim {

// A timing wheel for each bank of 64 lanes. `known` is the number of lanes, or not_known.
template <std::uint64_t known, std::uint64_t known_banks = known == not_known ? not_known : (known + 63) / 64>
class LaneTimers {
 public:
  explicit LaneTimers(std::size_t lanes)
      : ends_(lanes), bank_count_((lanes + 63) / 64), banks_(bank_count_) {}

  // Makes the lane busy, and gives the block a turn at `end`.
  void start(Block& block, Time now, std::size_t lane, Time end) {
    Bank& bank = bank_of(lane);
    ends_[lane] = end;
    bank.busy |= bit_of(lane);
    bank.wheel_at(end) |= bit_of(lane);
    block.wake_at(now, end);
  }

  bool is_busy(std::size_t lane) { return (bank_of(lane).busy & bit_of(lane)) != 0; }
  Word busy_lanes(std::size_t bank) const { return banks_[bank].busy; }

  // Calls `finish` for each lane whose time has come, in order. If it returns false, the lane stays busy and
  // due. Call it in every turn.
  void finish_due(Time now, auto&& finish) {
    std::size_t index = 0;
    do {
      Bank& bank = banks_[index];
      const Word candidates = std::exchange(bank.overdue, 0) | std::exchange(bank.wheel_at(now), 0);
      for_each_bit(candidates, [&](std::size_t bit) {
        const std::size_t lane = index * 64 + bit;
        if (ends_[lane] > now) [[unlikely]] {
          bank.wheel_at(ends_[lane]) |= Word{1} << bit;  // for a later revolution
        } else if (finish(lane)) {
          bank.busy ^= Word{1} << bit;
        } else {
          bank.overdue |= Word{1} << bit;
        }
      });
    } while (++index < (known_banks != not_known ? known_banks : bank_count_));
  }

 private:
  struct Bank {
    Word& wheel_at(Time time) { return wheel[time % wheel.size()]; }

    Word busy = 0, overdue = 0;
    std::array<Word, 64> wheel{};
  };

  Bank& bank_of(std::size_t lane) { return banks_[known_banks == 1 ? 0 : lane / 64]; }
  static Word bit_of(std::size_t lane) { return Word{1} << (lane % 64); }

  Items<Time, known> ends_;
  std::size_t bank_count_;
  Items<Bank, known_banks> banks_;
};

}  // namespace gfsim
