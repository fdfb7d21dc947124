// What the typed Config and its runner need of the model, until their last user is ported.
#pragma once

#include "sim/system.h"
#include "topologies/davinci/config.h"
#include "topologies/davinci/payload.h"
#include "topologies/davinci/prices.h"
#include "topologies/davinci/program.h"
#include "topologies/davinci/topology.h"

namespace gfsim::davinci {

gfsim::Config generic(const Config& config);
FrozenGraph elaborate(const Config& config);
void build_typed_core(const System& system, const Config& config);
Word price(const Config& config, const Instruction& instruction);
bool has_flat_price(const Config& config, pto::Opcode opcode);

struct Lane {
  pto::EngineKind kind;
  std::uint16_t number;  // within its kind
  std::string name() const { return std::string(pto::name_of(kind)) + std::to_string(number); }
};
std::vector<Lane> lanes_of(const Config& config);

struct Landmarks {
  Landmarks(const Graph& graph, const Config& config);

  std::size_t source, fetched, renamed, completed, retired;
  std::vector<std::size_t> dispatched, issued;  // for each lane
  std::vector<std::string> labels;
};

}  // namespace gfsim::davinci
