// How long an instruction holds its engine, under the config's price policy.
#pragma once

#include <optional>
#include <string>

#include "sim/var.h"
#include "topologies/davinci/payload.h"

namespace gfsim::davinci {

// The same function twice: on an instruction, and on a token's fields with the config as instance constants.
Word price(const Config& config, const Instruction& instruction);
Var price(const Config& config, const PtoInst& token);

// Whether the price is the same for tiles of any size, although the work is not.
bool has_flat_price(const Config& config, pto::Opcode opcode);
// What the user should hear if the trace has such instructions.
std::optional<std::string> flat_price_note(const Config& config, const TraceFacts& trace);

}  // namespace gfsim::davinci
