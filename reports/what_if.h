// The same trace, simulated again on slightly larger machines.
#pragma once

#include <string>
#include <vector>

#include "reports/recorded_run.h"

namespace gfsim {

struct WhatIf {
  std::string description;       // "another cube engine"
  std::vector<std::string> set;  // key=value, as --set takes them
  Time cycles = 0;
};

// Best first. They run on all processors.
std::vector<WhatIf> what_ifs(const RecordedRun& run, const BackendChoice& backend);

}  // namespace gfsim
