// Sorts the arguments of `gfsim diff` into a before and an after.
#pragma once

#include <array>

#include "cli/model_options.h"

namespace gfsim::cli {

// A saved summary, or else a run.
struct DiffSide {
  std::string name() const;

  std::string summary;
  ConfigOptions config;
  TraceOption trace;
};

class DiffInputs {
 public:
  Options options();
  std::array<DiffSide, 2> sides() const;

 private:
  std::vector<std::string> files_, traces_, configs_, summaries_, assignments_, later_assignments_;
};

}  // namespace gfsim::cli
