#pragma once

#include "traces/assembly/program.h"

namespace gfsim::pto::assembly {

// Gives an address to each tile argument, allocation and reserved buffer of `kernel` that states none.
void place_tiles(const Program& program, Kernel& kernel);

}  // namespace gfsim::pto::assembly
