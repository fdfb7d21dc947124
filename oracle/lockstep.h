// A machine that is two: the model and the RTL, given the same input and compared after every tick.
#pragma once

#include "backends/rtl/options.h"
#include "oracle/epoch_log.h"
#include "oracle/stalls.h"
#include "sim/kernel/block.h"

namespace gfsim::oracle {

// `run` throws Diverged at the first difference, and BadToken if both sides refuse a token alike.
// Observers see the RTL's transfers.
class Lockstep final : public Machine {
 public:
  // With a `stall_seed` other than 0, it holds the sinks back now and then.
  Lockstep(const Backend& model, const Backend& rtl, std::uint64_t stall_seed = 0);

  Status run(Time until) override;
  Time next_event() override;
  void restart_clock() override;
  Time active_until() const override { return rtl_->active_until(); }
  std::size_t tokens_in(std::size_t queue) const override { return rtl_->tokens_in(queue); }
  std::vector<Word> contents(std::size_t block) const override;
  void tap(std::size_t queue, Transfer transfer, Tap& tap) override { rtl_->tap(queue, transfer, tap); }

  Machine& rtl() { return *rtl_; }

 private:
  void share_input();
  void follow_model();
  Status tick();
  void compare_refusals(const std::optional<BadToken>& model, const std::optional<BadToken>& rtl) const;
  void compare_logs(std::size_t end_block) const;
  void compare_activity(bool moved, Status model, Status rtl);

  std::unique_ptr<Machine> model_, rtl_;
  EpochLog model_log_, rtl_log_;
  std::optional<Stalls> stalls_;
  bool model_rests_ = false;
  Time time_ = 0, slowest_period_ = 1;
  Time rtl_rests_since_ = never, model_rests_since_ = never;
  bool contents_may_differ_ = true;
  Status status_ = Status::paused;
};

// Its machines are Locksteps, and its info is the RTL's.
Backend lockstep_of(const Backend& model, const Backend& rtl, std::uint64_t stall_seed = 0);

// The prebuilt model against the RTL.
BackendChoice lockstep(const rtl::Options& options = {});

}  // namespace gfsim::oracle
