// Sorts the arguments of `gfsim diff` into a before and an after.
#pragma once

#include <array>

#include "analysis/diff/gate.h"
#include "cli/input_options.h"
#include "cli/machine_options.h"

namespace gfsim::cli {

// A saved summary, or else a run.
struct DiffSide {
  std::string name() const;
  // For a page, with no folders.
  std::string title() const;
  Workload workload(const Command& command) const;
  // Of a run that is held against a summary. Unless a config is named, it takes that of the summary.
  Config config_like(const analysis::RunOutline& baseline, const std::string& baseline_name) const;
  // The differences from a summary that this run's options mean.
  analysis::Asked asked(const Config& config) const;

  std::string summary;
  MachineOptions machine = {};
  std::string unnamed_machine = "the defaults";
  InputOptions input = {};
  std::vector<std::string> arguments = {};  // "arg.n=64", over the launch of a program
};

class DiffInputs {
 public:
  Options options();
  std::array<DiffSide, 2> sides(const Command& command) const;

 private:
  std::vector<std::string> files_, traces_, token_files_, configs_, graphs_, summaries_, assignments_,
      later_assignments_;
  InputOptions input_;
};

}  // namespace gfsim::cli
