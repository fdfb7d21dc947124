#include "topologies/davinci/results.h"

#include <algorithm>

#include "support/error.h"
#include "topologies/davinci/legacy.h"

namespace gfsim::davinci {

const Occupancy& CoreResult::occupancy_of(std::string_view label) const {
  const auto found = std::ranges::find(occupancy, label, &Occupancy::name);
  if (found == occupancy.end()) throw Error("nothing called '" + std::string(label) + "' was measured");
  return *found;
}

const CoreResult* RunResult::deadlocked() const {
  const auto found =
      std::ranges::find_if(cores, [](const CoreResult& core) { return core.deadlock.has_value(); });
  return found == cores.end() ? nullptr : &*found;
}

double RunResult::mean_of(std::string_view label) const {
  if (cores.empty()) return 0;
  const auto row = static_cast<std::size_t>(&cores[0].occupancy_of(label) - cores[0].occupancy.data());
  double area = 0, all_cycles = 0;
  for (const CoreResult& core : cores) {
    area += core.occupancy[row].mean * static_cast<double>(core.cycles);
    all_cycles += static_cast<double>(core.cycles);
  }
  return all_cycles == 0 ? 0 : area / all_cycles;
}

double RunResult::utilization(pto::EngineKind kind) const {
  double sum = 0;
  for (const Lane& lane : lanes_of(config)) sum += lane.kind == kind ? mean_of("engine." + lane.name()) : 0;
  return sum / static_cast<double>(config.lanes(kind));
}

std::uint64_t RunResult::flat_priced() const {
  std::uint64_t count = 0;
  for (std::size_t opcode = 0; opcode < opcode_counts.size(); ++opcode) {
    count += has_flat_price(config, static_cast<pto::Opcode>(opcode)) ? opcode_counts[opcode] : 0;
  }
  return count;
}

}  // namespace gfsim::davinci
