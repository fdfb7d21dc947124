// A whole run in lockstep: of any model, on a trace or on tokens.
#pragma once

#include "backends/rtl/options.h"
#include "backends/run/workload.h"
#include "oracle/compare.h"
#include "oracle/rtl_divergence.h"
#include "support/output.h"

namespace gfsim::oracle {

inline constexpr std::uint64_t default_rtl_passes = 4;

// How a pass, from 1, differs from a plain run: "registers that start as ones, and stalled sinks".
std::string conditions_of_pass(std::uint64_t pass);

struct RtlCheckOptions {
  rtl::Options rtl;
  BackendChoice model = prebuilt;
  Time wave_cycles = 100;  // how many before a divergence its waveform shows
  Time until = never;      // for tokens: the first tick that is not run
  // Called at a divergence, for where the waveform goes. The run is then repeated up to there, to record it.
  std::function<TextSink*()> open_waves;
  std::function<void(Time cycle)> on_progress;
  // The first is a plain run. The others stall the sinks, and start from other register patterns.
  std::uint64_t passes = default_rtl_passes;
};

struct DivergentInstruction {
  std::uint64_t position = 0, sequence = 0, line = 0;
  pto::Opcode opcode{};
};

struct RtlCheck {
  bool matches() const { return !divergence && (!comparison || comparison->matches()); }

  BackendInfo build;
  std::size_t queues = 0;
  std::uint64_t passes = 0;     // that were begun; a divergence is in the last
  std::uint64_t transfers = 0;  // pushes and pops of the RTL in the first, on all cores
  Time cycles = 0;              // up to the last of them, added over the cores
  std::optional<RtlDivergence> divergence;
  std::optional<Time> waves_from;  // the first cycle of the waveform, if one was written
  std::optional<RunResult> run;    // of the RTL, if it kept in step; both sides may deadlock alike

  // Only for a trace, and the first two only if each block has a machine of its own:
  std::optional<std::uint32_t> core;                                // of the divergence
  std::array<std::optional<DivergentInstruction>, 2> instructions;  // in the model's transfer, and the RTL's
  std::optional<Comparison> comparison;  // if the run finished, and its tokens have ids
};

// The workload of a trace has its records.
RtlCheck check_rtl(const Config& config, const Workload& workload, const RtlCheckOptions& options = {});

}  // namespace gfsim::oracle
