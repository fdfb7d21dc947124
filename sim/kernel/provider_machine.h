// The machine that runs C++ providers on the kernel. It owns every queue; blocks borrow them.
#pragma once

#include "sim/kernel/block.h"
#include "sim/machine.h"

namespace gfsim {

enum class Stepping : std::uint8_t { on_events, every_epoch };

// Of each queue.
std::vector<Wiring> wirings_of(const Graph& graph);

// The code behind `make_circuit` stays loaded for as long as the machine lives.
std::unique_ptr<Machine> make_model(FrozenGraph graph, MakeCircuit make_circuit,
                                    Stepping stepping = Stepping::on_events);

}  // namespace gfsim
