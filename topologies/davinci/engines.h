// The kinds of engine that a config gives a core, and which kind runs each opcode.
#pragma once

#include "sim/config.h"
#include "traces/opcode.h"

namespace gfsim::davinci {

struct EngineKind {
  std::string name, count_key;
  std::uint64_t lanes = 1;
};

// Scalar, vec, cube and tma, and then the declared kinds in alphabetical order.
std::vector<EngineKind> engine_kinds(const Config& config);

// Its position among `kinds`. A name that is none of them is an Error.
std::size_t kind_that_runs(const Config& config, std::span<const EngineKind> kinds, pto::Opcode opcode);

// Those that have an `[opcode.X]` table, and the key of a member of it.
std::vector<pto::Opcode> opcodes_with_tables(const Config& config);
std::string opcode_key(pto::Opcode opcode, std::string_view member);

}  // namespace gfsim::davinci
