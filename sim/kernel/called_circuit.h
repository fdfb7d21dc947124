#pragma once

#include "sim/kernel/block.h"

namespace gfsim {

// A circuit that calls each block that is due, so that its cost does not depend on how many are idle.
class CalledCircuit final : public Circuit {
 public:
  explicit CalledCircuit(std::vector<std::unique_ptr<PrebuiltBlock>> blocks) : blocks_(std::move(blocks)) {}

  [[gnu::flatten]] void run(Kernel& kernel, Time until) override {
    kernel.run_groups(until, [blocks = blocks_.data()](std::size_t group, Time now, std::uint64_t due) {
      std::uint64_t next = 0;
      while (due != 0) {
        const std::uint64_t later = due ^ -due;
        const Wakes woken = blocks[group * group_blocks + lowest_bit(due)]->take_turn(now);
        due &= later;
        // As a branch, this lets the processor start on the next block before this one is through.
        if ((woken.due & later & ~due) != 0) [[unlikely]] {
          asm volatile("");
          due |= woken.due & later;
        }
        next |= woken.next;
      }
      return next;
    });
  }

  const Block& block(std::size_t index) const override { return blocks_[index]->block(); }

 private:
  std::vector<std::unique_ptr<PrebuiltBlock>> blocks_;
};

}  // namespace gfsim
