// The part of `gfsim run` that runs a saved graph.
#pragma once

#include "cli/graph_options.h"
#include "cli/run_rtl.h"
#include "cli/view_options.h"

namespace gfsim::cli {

class GraphRun {
 public:
  // The options of `gfsim run` that serve traces too.
  struct Shared {
    const ConfigOptions& config;
    BackendChoice backend;
    std::string summary_path, occupancy_path;
    const ViewOptions& views;
    RtlRun& rtl;
  };

  Options options();
  // Whether there is a graph to run. Options that do not go with the answer are an Error.
  bool chosen(const Command& command) const;
  Exit run(const Command& command, const Shared& shared) const;

 private:
  GraphOption graph_;
  TokenOptions tokens_;
  std::string sink_tokens_path_, observed_path_;
};

}  // namespace gfsim::cli
