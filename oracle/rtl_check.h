// A whole run in lockstep: of a trace on DavinciOO, or of any graph.
#pragma once

#include "backends/graph/tokens.h"
#include "backends/rtl/options.h"
#include "oracle/compare.h"
#include "oracle/rtl_divergence.h"
#include "support/output.h"

namespace gfsim::oracle {

struct RtlCheckOptions {
  rtl::Options rtl;
  BackendChoice model = prebuilt;
  Time wave_cycles = 100;  // how many before a divergence its waveform shows
  // Called at a divergence, for where the waveform goes. The run is then repeated up to there, to record it.
  std::function<TextSink*()> open_waves;
  std::function<void(Time cycle)> on_progress;
};

struct DivergentInstruction {
  std::uint64_t position = 0, sequence = 0, line = 0;
  pto::Opcode opcode{};
};

struct RtlCheck {
  bool matches() const { return !divergence && (!comparison || comparison->matches()); }

  BackendInfo build;
  std::size_t queues = 0;
  std::uint64_t transfers = 0;  // pushes and pops of the RTL, on all cores
  Time cycles = 0;              // up to the last of them, added over the cores
  std::optional<RtlDivergence> divergence;
  std::optional<Time> waves_from;    // the first cycle of the waveform, if one was written
  std::optional<Deadlock> deadlock;  // of a graph in which both sides stop alike

  // Only for DavinciOO:
  std::optional<std::uint32_t> core;                                // of the divergence
  std::array<std::optional<DivergentInstruction>, 2> instructions;  // in the model's transfer, and the RTL's
  std::optional<davinci::RunResult> run;                            // of the RTL, if it kept in step
  std::optional<Comparison> comparison;                             // if it finished, too
};

RtlCheck check_rtl(const davinci::Config& config, const pto::Trace& trace,
                   const RtlCheckOptions& options = {});

// `open_tokens` gives the same tokens each time, or null if they cannot be had again.
RtlCheck check_rtl(const FrozenGraph& graph, const std::function<std::unique_ptr<TokenSupply>()>& open_tokens,
                   Time until = never, const RtlCheckOptions& options = {});

}  // namespace gfsim::oracle
