#pragma once

#include <functional>
#include <string>

#include "backends/rtl/driver.h"
#include "sim/types.h"

namespace gfsim::rtl {

struct Options {
  std::string directory;  // of the user's own modules; empty for none
  bool waves = false;     // whether it can record waveforms, which takes longer to build
  bool optimized = true;  // if not, it builds sooner and runs slower
  // RTL is simulated cycle by cycle, and broken RTL may never come to rest. A run is given up after this
  // many cycles in a row with no transfer, or this many with transfers but no token from a source.
  Time patience = 5'000'000;
  // Hears which of the user's modules are in use, and that a build starts.
  std::function<void(std::string_view)> on_note;
  InitialState initial_state = {};
};

}  // namespace gfsim::rtl
