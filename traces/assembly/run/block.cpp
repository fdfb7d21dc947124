#include "traces/assembly/run/block.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "traces/names.h"

namespace gfsim::pto::assembly {

BlockRun::BlockRun(Session& session, std::uint32_t block) : session_(session) {
  session.block = block;
  session.sequence = 0;
}

bool BlockRun::run() {
  const std::vector<Kernel>& kernels = session_.program.kernels;
  while (!run_kernel()) {
    if (next_kernel_ == kernels.size()) return false;
    const Kernel& kernel = kernels[next_kernel_++];
    cores_.clear();
    turn_ = 0;
    for (const CorePlan& plan : kernel.cores) cores_.emplace_back(session_, kernel, plan);
  }
  return true;
}

// The cores take turns, and each runs until it ends or must wait. False once all have ended.
bool BlockRun::run_kernel() {
  for (std::size_t idle_turns = 0; !std::ranges::all_of(cores_, &Core::is_finished);
       turn_ = (turn_ + 1) % cores_.size()) {
    const std::uint64_t before = session_.queue_operations;
    Core& core = cores_[turn_];
    if (!core.is_finished() && core.run(cores_) == Stop::batch_full) return true;
    idle_turns = session_.queue_operations == before ? idle_turns + 1 : 0;
    if (idle_turns > cores_.size()) fail_in_deadlock();
  }
  return false;
}

void BlockRun::fail_in_deadlock() const {
  const Program& program = session_.program;
  std::vector<std::string> states;
  for (const Core& core : cores_) {
    const Instruction& at = core.instruction();
    states.push_back(core.is_finished()
                         ? fmt::format("{} has ended", spelling(core.unit()))
                         : fmt::format("{} waits at line {} for {}", spelling(core.unit()), at.details->line,
                                       at.code == Code::queue_pop ? "a push" : "a free slot"));
  }
  program.fail(
      *std::ranges::find_if_not(cores_, &Core::is_finished)->instruction().op,
      fmt::format("deadlock between the cores of block {}: {}", session_.block, fmt::join(states, "; ")));
}

}  // namespace gfsim::pto::assembly
