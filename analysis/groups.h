// What instructions have in common: their opcode and shapes, or their source line.
#pragma once

#include <string>

#include "sim/types.h"
#include "traces/record.h"

namespace gfsim::analysis {

// Tells groups apart at little cost. It is 0 for a record that is in none.
using GroupKey = Word (*)(const pto::Record& record);
Word shape_key(const pto::Record& record);
Word line_key(const pto::Record& record);

// "float16[128x64] float16[64x256] into float32[128x256]"
std::string shapes_of(const pto::Operation& operation);

}  // namespace gfsim::analysis
