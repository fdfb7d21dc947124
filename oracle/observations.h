// What some simulator saw of a run: our model, the RTL, the reference's dump or a saved CSV.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/input.h"
#include "topologies/davinci/results.h"
#include "traces/trace.h"

namespace gfsim::oracle {

struct Observation {
  davinci::Executed instruction;
  std::uint32_t block = 0;
  pto::EngineKind engine{};
};

struct Observations {
  std::string name;               // "model", "reference", "expected"
  std::vector<Observation> rows;  // in any order
  bool has_opcodes = true, has_engines = true, has_lanes = true;
  // Totals that the source states apart from its rows.
  std::optional<std::uint64_t> stated_records, stated_cycles;
};

Observations observe(const davinci::Timeline& timeline, std::string name);

// The text of `--dump-cycles`. Bad or cut input is an Error. A dump that lacks its closing totals is
// taken as whole only if it has as many instructions as the trace.
Observations read_dump(InputFile file, const pto::Trace& trace);

// Needs the columns of the sequence and the seven stages; those of block, opcode, engine and lane are used
// if present. Bad or cut input is an Error.
Observations read_timestamps_csv(InputFile file);

}  // namespace gfsim::oracle
