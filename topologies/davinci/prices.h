// How long an instruction holds its engine, under the config's price policy and `[opcode.X]` tables.
#pragma once

#include <optional>

#include "sim/config.h"
#include "sim/payload/var.h"
#include "traces/feed/program.h"

namespace gfsim::davinci {

// The same function twice: on an instruction, and on the fields that the feed fills, with the config's
// values as instance constants.
Word price(const Config& config, const pto::Instruction& instruction);
Var price(const Config& config);

// The further cycles until its result exists, if the config pipelines any opcode.
std::optional<Var> latency(const Config& config);

// The opcodes whose price is the same for tiles of any size, although their work is not.
std::vector<pto::Opcode> flat_priced_opcodes(const Config& config);

}  // namespace gfsim::davinci
