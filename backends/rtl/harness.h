// What is put around the top to simulate it. None of this is part of the design.
#pragma once

#include "backends/rtl/design.h"

namespace gfsim::rtl {

struct Harness {
  static constexpr const char *module = "gfsim_harness", *instance = "top", *step = "step";

  // The module has the top's inputs, and passes all but the clocks through registers that load on `step`.
  // Logic that hangs on an input of the simulation would be evaluated three times in a cycle, and not once.
  // With `waves`, it also shows each queue's tokens field by field.
  static SourceFile wrapper(const Graph& graph, const Design& design, bool waves);
  // Tells Verilator to keep the signals of the pinout, and to list them by name.
  static SourceFile visibility(const Pinout& pinout);
};

}  // namespace gfsim::rtl
