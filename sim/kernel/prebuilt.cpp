#include "sim/kernel/called_circuit.h"
#include "sim/kernel/provider_machine.h"

namespace gfsim {
namespace {

Backend prebuilt_backend(const FrozenGraph& graph, Stepping stepping) {
  const MakeCircuit make = [](const Site* const* sites, std::size_t count) -> Circuit* {
    std::vector<std::unique_ptr<PrebuiltBlock>> blocks(count);
    for (std::size_t i = 0; i < count; ++i) blocks[i] = sites[i]->make_prebuilt();
    return new CalledCircuit(std::move(blocks));
  };
  return {graph, {.name = "prebuilt"}, [=] { return make_model(graph, make, stepping); }};
}

}  // namespace

Backend prebuilt(const FrozenGraph& graph) { return prebuilt_backend(graph, Stepping::on_events); }
Backend every_epoch(const FrozenGraph& graph) { return prebuilt_backend(graph, Stepping::every_epoch); }

}  // namespace gfsim
