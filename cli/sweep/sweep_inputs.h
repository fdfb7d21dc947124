// The options that say what a sweep runs: its machine, its points, and its traces, programs or tokens.
#pragma once

#include "cli/input_options.h"
#include "cli/machine_options.h"
#include "sweep/batch/slurm.h"
#include "sweep/plan.h"

namespace gfsim::cli {

class SweepInputs {
 public:
  Options options();
  // The plan's file, with the options over it. Call it first.
  sweep::Plan read_plan(Command& command);
  // Without what the plan sets.
  Config machine() const;
  std::vector<sweep::Input> inputs() const;
  void check(const Command& command, const Graph& graph) const { input_.check(command, graph); }
  Time max_cycles() const { return input_.tokens.max_cycles; }
  std::string heading() const;

  // Adds what gives a shard the same machine and inputs, from any folder.
  void pass_on(const Config& config, sweep::SlurmOptions& options) const;

 private:
  static constexpr std::uint64_t not_given = never;

  MachineOptions machine_;
  InputOptions input_;
  std::vector<std::string> traces_, files_, axes_;
  std::string plan_path_;
  std::uint64_t sample_ = not_given, search_ = not_given;

  std::vector<std::string> names_, paths_;  // of the traces
  pto::Launch launch_;
  bool split_cores_ = false, has_python_model_ = false;
};

}  // namespace gfsim::cli
