#include "backends/rtl/backend.h"

#include "backends/rtl/machine.h"
#include "backends/rtl/verilate.h"

namespace gfsim::rtl {

Backend backend(const FrozenGraph& graph, const Options& options) {
  Design design = generate(*graph, options.directory);
  const Verilated built = verilate(*graph, design, options);
  return {graph, built.info,
          [graph, make = built.make_driver, pinout = std::move(design.pinout), patience = options.patience] {
            return std::make_unique<RtlMachine>(graph, make, pinout, patience);
          }};
}

}  // namespace gfsim::rtl
