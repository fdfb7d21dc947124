// One block running the launches of a program, one after another.
#pragma once

#include "traces/assembly/run/core.h"

namespace gfsim::pto::assembly {

class BlockRun {
 public:
  BlockRun(Session& session, std::uint32_t block);

  // Runs until the batch is full; false once the block has ended. A deadlock is an Error.
  bool run();

 private:
  bool run_kernel();
  [[noreturn]] void fail_in_deadlock() const;

  Session& session_;
  std::size_t next_kernel_ = 0;
  std::vector<Core> cores_;
  std::size_t turn_ = 0;
};

}  // namespace gfsim::pto::assembly
