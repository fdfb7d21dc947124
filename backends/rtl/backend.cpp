#include "backends/rtl/backend.h"

#include "backends/rtl/machine.h"
#include "backends/rtl/verilate.h"

namespace gfsim::rtl {

Backend backend(const FrozenGraph& graph, const Options& options) {
  Design design = generate(*graph, options.directory);
  if (options.on_note && !design.substituted.empty()) {
    std::string paths;
    for (const std::string& path : design.substituted) paths += (paths.empty() ? "" : ", ") + path;
    options.on_note("using " + paths);
  }
  const Verilated built = verilate(*graph, design, options);
  return {graph, built.info,
          [graph, make = built.make_driver, pinout = std::move(design.pinout), patience = options.patience,
           state = options.initial_state] {
            return std::make_unique<RtlMachine>(graph, std::unique_ptr<Driver>(make(state)), pinout,
                                                patience);
          }};
}

void record_waves(Machine& machine, TextSink& out, Time from, Time until) {
  dynamic_cast<RtlMachine&>(machine).record_waves(out, from, until);
}

}  // namespace gfsim::rtl
