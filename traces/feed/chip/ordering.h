// What is certain about the order of a block's records, whatever their timing.
#pragma once

#include "traces/feed/chip/program.h"

namespace gfsim::pto::chip {

// Fills in the program's races, and of each block the flagged units, the crossings, the signals of the whole
// chip and an endless wait.
void work_out_order(Program& program, const Footprints& footprints);

}  // namespace gfsim::pto::chip
