// What a run of DavinciOO gives.
#pragma once

#include <map>
#include <optional>

#include "sim/deadlock.h"
#include "sim/occupancy.h"
#include "topologies/davinci/config.h"

namespace gfsim::davinci {

enum class Stage : std::uint8_t { alloc, rename, dispatch, issue, start, complete, retire };
inline constexpr auto stage_names =
    std::to_array<std::string_view>({"alloc", "rename", "dispatch", "issue", "start", "complete", "retire"});

// A retired instruction.
struct Executed {
  Time& operator[](Stage stage) { return stamps[static_cast<std::size_t>(stage)]; }
  Time operator[](Stage stage) const { return stamps[static_cast<std::size_t>(stage)]; }
  bool operator==(const Executed&) const = default;

  std::array<Time, stage_names.size()> stamps{};
  std::uint64_t sequence = 0;
  std::uint16_t lane = 0;  // the number within its kind of engine
  pto::Opcode opcode{};
};

// Gets each core's instructions in program order, from one thread at a time. Cores take turns.
class RetireListener {
 public:
  virtual ~RetireListener() = default;
  virtual void retired(std::uint32_t block, std::span<const Executed> instructions) = 0;
};

// Keeps them all.
struct Timeline final : RetireListener {
  void retired(std::uint32_t block, std::span<const Executed> instructions) override {
    cores[block].insert(cores[block].end(), instructions.begin(), instructions.end());
  }
  std::map<std::uint32_t, std::vector<Executed>> cores;
};

struct Exception {
  std::uint64_t sequence = 0;
  pto::Opcode opcode{};
  Time cycle = 0;  // of its retirement
  bool operator==(const Exception&) const = default;
};

struct CoreResult {
  // By its label in Landmarks. An engine's mean is its utilization.
  const Occupancy& occupancy_of(std::string_view label) const;
  bool operator==(const CoreResult&) const = default;

  std::uint32_t block = 0;
  std::uint64_t records = 0, retired = 0;
  Time cycles = 0;
  std::vector<Occupancy> occupancy;  // the gauges, and the queues too if everything was metered
  std::vector<Exception> exceptions;
  std::optional<Deadlock> deadlock;
};

struct RunResult {
  // The first core that deadlocked, if any did.
  const CoreResult* deadlocked() const;
  // The mean level over all cores' cycles.
  double mean_of(std::string_view label) const;
  // The share of all cores' cycles in which an engine of that kind was busy, averaged over its lanes.
  double utilization(pto::EngineKind kind) const;
  std::uint64_t flat_priced() const;

  Config config;
  FrozenGraph graph;
  BackendInfo backend;
  std::uint64_t records = 0;
  Time cycles = 0;  // of the slowest core
  std::array<std::uint64_t, pto::opcodes.size()> opcode_counts{};
  std::uint64_t unexplained_reads = 0;
  std::vector<CoreResult> cores;   // in the order of their blocks
  std::vector<std::string> notes;  // about the trace, for the user
};

}  // namespace gfsim::davinci
