// The part of `gfsim compare` that holds the RTL against the model.
#pragma once

#include "cli/graph_options.h"
#include "cli/rtl_options.h"

namespace gfsim::cli {

class RtlCompare {
 public:
  // The options of `gfsim compare` that serve its other comparisons too.
  struct Shared {
    const ConfigOptions& config;
    const TraceOption& trace;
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
  GraphOption graph_;
  TokenOptions tokens_;
  std::string waves_path_ = "divergence.vcd";
  std::uint64_t wave_cycles_ = 100;
};

}  // namespace gfsim::cli
