// The chain of events that set a run's length, and what each of its cycles was spent on.
#pragma once

#include <compare>
#include <string>
#include <vector>

#include "reports/recorded_run.h"

namespace gfsim {

struct Cause {
  enum class Kind : std::uint8_t {
    execution,       // of `opcode`, with the next instruction on the path waiting for its result
    engine_wait,     // the next one was ready, and its engine was busy with `opcode`
    window_full,     // dispatch was stalled by a full window of `engine`
    rob_full,        //
    tags_exhausted,  //
    front_end,       // its width
    completion_bus,  // one result is broadcast in a cycle
    issue_time,      // the trace held the instruction back
    pipeline         // fixed latency: broadcast and retirement
  };
  Kind kind = Kind::pipeline;
  pto::EngineKind engine{};  // for the first three kinds
  pto::Opcode opcode{};      // for the first two

  std::string name() const;  // "execution: cube TMATMUL", "ROB full"
  auto operator<=>(const Cause&) const = default;
};

// The cycles [begin, end) of the path. While a full window, ROB or tag pool holds work up, the path runs
// through the instructions that will free it: the step names those, and has the full resource as its cause.
struct PathStep {
  Time begin = 0, end = 0;
  std::uint32_t position = 0;
  Cause cause;
  bool executing = false;  // whether the instruction was running its price in these cycles
};

struct CauseCycles {
  Cause cause;
  Time cycles = 0;
};

struct CriticalPath {
  std::size_t core = 0;  // in RecordedRun::cores: the first of the slowest
  std::uint32_t block = 0;
  std::vector<PathStep> steps;      // they cover the run's cycles from 0, in order and without gaps
  std::vector<CauseCycles> causes;  // largest first
};

// The run must not have deadlocked.
CriticalPath critical_path(const RecordedRun& run);
// For each position of the path's core, the cycles of the steps that name it.
std::vector<Time> path_cycles_by_position(const RecordedRun& run, const CriticalPath& path);

}  // namespace gfsim
