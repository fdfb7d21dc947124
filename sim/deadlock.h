// Says who waits for what in a deadlocked machine, from its published levels alone.
#pragma once

#include "sim/machine.h"

namespace gfsim {

struct Deadlock {
  Time time = 0;                   // one past the last transfer
  std::vector<std::string> waits;  // a sentence for each stuck block, the likeliest cause first
  std::string raise;               // the parameter or config key most likely to help; may be empty

  std::string text() const;
  bool operator==(const Deadlock&) const = default;
};

Deadlock diagnose(const Machine& machine);

}  // namespace gfsim
