// What some simulator saw of a run: our model, the RTL, the reference's dump or a saved CSV.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backends/run/result.h"
#include "support/input.h"
#include "traces/trace.h"

namespace gfsim::oracle {

// What was run: a graph, on a trace or on tokens.
struct Subject {
  // `trace` is null for tokens. It outlives the subject.
  Subject(const RunResult& result, const pto::Trace* trace);

  std::size_t stages() const { return outline->stages.size(); }
  std::size_t last_stage() const { return stages() - 1; }
  // Whether the stages tell when an instruction reads its inputs and when its result exists.
  bool has_values() const {
    return trace != nullptr && outline->executing && *outline->executing < last_stage();
  }
  // These two need an executing stage.
  std::size_t start_stage() const { return outline->executing.value_or(0); }
  std::size_t complete_stage() const { return std::min(start_stage() + 1, last_stage()); }

  std::shared_ptr<const Outline> outline;
  const pto::Trace* trace;
  Time cycles;                 // of the run
  pto::Semantics semantics{};  // of the graph's data flow
  std::uint32_t horizon = 0;   // how many instructions back a producer is looked for
};

// An instruction or a token.
struct Observation {
  bool operator==(const Observation&) const = default;

  std::array<Time, max_named_stages> stamps{};  // `never` for a stage that it did not pass
  std::uint64_t sequence = 0;
  std::uint32_t block = 0;
  std::uint16_t kind = no_lane, lane = no_lane;  // among the outline's kinds, and its number within the kind
  pto::Opcode opcode{};
};

struct Observations {
  // One more than the latest stamp.
  Time span(const Subject& subject) const;

  std::string name;               // "model", "reference", "expected"
  std::vector<Observation> rows;  // in any order, unless `in_program_order`
  bool in_program_order = false;
  bool has_opcodes = true, has_engines = true, has_lanes = true;
  // Totals that the source states apart from its rows.
  std::optional<std::uint64_t> stated_records, stated_cycles;
};

Observations observe(const Subject& subject, const Timeline& timeline, std::string name);

// The text of `--dump-cycles`, for a trace. Bad or cut input is an Error. A dump that lacks its closing
// totals is taken as whole only if it has as many instructions as the trace.
Observations read_dump(InputFile file, const Subject& subject);

// Needs the columns of the sequence and the stages; those of block, opcode, engine and lane are used if
// present. A cell may be empty only in a column where `ours` has a gap too. Bad or cut input is an Error.
Observations read_timestamps_csv(InputFile file, const Subject& subject, const Observations& ours);

}  // namespace gfsim::oracle
