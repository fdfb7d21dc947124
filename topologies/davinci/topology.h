// DavinciOO, an out-of-order NPU core, as blocks and queues.
#pragma once

#include "sim/system.h"
#include "topologies/davinci/config.h"

namespace gfsim::davinci {

// The size of each of a lane's three FIFOs.
inline constexpr std::uint64_t lane_fifo_entries = 8;

void build_core(const System& system, const Config& config);
FrozenGraph elaborate(const Config& config);

// An engine with its issue window.
struct Lane {
  pto::EngineKind kind;
  std::uint16_t number;  // within its kind
  std::string name() const { return std::string(pto::name_of(kind)) + std::to_string(number); }
};
std::vector<Lane> lanes_of(const Config& config);

// Where observers find things in the graph of a core.
struct Landmarks {
  Landmarks(const Graph& graph, const Config& config);

  std::size_t source, fetched, renamed, completed, retired;
  std::vector<std::size_t> dispatched, issued;  // for each lane
  // What reports call each gauge and then each queue: rob, tags, window.vec0, engine.vec0, fetched, ...
  std::vector<std::string> labels;
};

}  // namespace gfsim::davinci
