// The same trace, simulated again on slightly larger machines.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/recorded_run.h"

namespace gfsim {

struct WhatIf {
  std::string description;                   // "another cube engine"
  std::vector<std::string> set;              // key=value, as --set takes them
  std::optional<pto::EngineKind> speeds_up;  // the engine whose work it shortens or shares out
  Time cycles = 0;
};

// The changes that touch something that the run uses, not yet simulated. The run has kept its program.
std::vector<WhatIf> propose_what_ifs(const RecordedRun& run);
// On all processors. Sorts them, best first.
void simulate_what_ifs(const RecordedRun& run, std::vector<WhatIf>& what_ifs, const BackendChoice& backend);

}  // namespace gfsim
