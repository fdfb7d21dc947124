// How long an instruction holds its engine, under the config's price policy.
#pragma once

#include "sim/var.h"
#include "topologies/davinci/payload.h"

namespace gfsim::davinci {

// The same function twice: on an instruction, and on a token's fields with the config as instance constants.
Word price(const Config& config, const Instruction& instruction);
Var price(const Config& config, const PtoInst& token);

// Whether the price is the same for tiles of any size, although the work is not.
bool has_flat_price(const Config& config, pto::Opcode opcode);

}  // namespace gfsim::davinci
