// The part of `gfsim compare` that holds the RTL against the model.
#pragma once

#include "cli/input_options.h"
#include "cli/machine_options.h"
#include "cli/rtl_options.h"
#include "oracle/rtl_check.h"

namespace gfsim::cli {

class RtlCompare {
 public:
  // The options of `gfsim compare` that serve its other comparisons too.
  struct Shared {
    const MachineOptions& machine;
    const InputOptions& input;
    std::string model, summary_path;
    bool json;
  };

  Options options();
  // Whether `--rtl` was given. Options that do not go with the answer are an Error.
  bool chosen(const Command& command);
  Exit run(const Command& command, const Shared& shared) const;

 private:
  Options dependent_options();

  bool chosen_ = false;
  RtlOptions rtl_;
  std::string waves_path_ = "divergence.vcd";
  std::uint64_t wave_cycles_ = 100, passes_ = oracle::default_rtl_passes;
};

// Tells the user the run's notes. Its warnings are returned as lines of the report, unless that is JSON.
std::string remarks_on(const RunResult& result, bool json);

}  // namespace gfsim::cli
