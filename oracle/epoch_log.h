// Everything that can be seen of a machine in one epoch, and the first difference between two such logs.
#pragma once

#include "oracle/rtl_divergence.h"
#include "sim/machine.h"

namespace gfsim::oracle {

class EpochLog {
 public:
  struct Counts final : LevelTap {
    void change(Time now, std::uint64_t more_entered, std::uint64_t more_left) override;
    bool* touched = nullptr;
    std::uint64_t entered = 0, left = 0;
  };

  explicit EpochLog(Machine& machine);
  EpochLog(const EpochLog&) = delete;

  bool empty() const { return !touched_; }
  const Counts& gauge(std::size_t index) const { return gauges_[index]; }
  // Starts the next epoch.
  void clear();

  // Looks at the blocks before `end_block`, in the order of the schedule, so that a cause comes before its
  // effects. The cycle is left for the caller to fill in.
  friend std::optional<RtlDivergence> first_difference(const EpochLog& model, const EpochLog& rtl,
                                                       std::size_t end_block);

 private:
  struct Tokens final : Tap {
    void see(Time now, const Word* token) override;
    bool* touched = nullptr;
    std::size_t queue = 0, block = 0, words = 0;
    Transfer transfer = Transfer::push;
    std::uint64_t earlier = 0;  // tokens of past epochs
    std::vector<Word> seen;
  };

  RtlDivergence describe(const Tokens& model, const Tokens& rtl) const;

  const Graph& graph_;
  std::vector<Tokens> ends_;  // block by block, pops first
  std::vector<Counts> gauges_;
  bool touched_ = false;
};

}  // namespace gfsim::oracle
