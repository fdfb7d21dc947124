// The unit and the pipe of an operation, also for the many traces that state neither.
#pragma once

#include "traces/record.h"
#include "traces/target.h"

namespace gfsim::pto {

// The stated pipe, or else the one that the opcode and the operands' memories imply. It is `absent` for
// communication between chips and for a barrier on all pipes.
Pipe pipe_of(const Operation& operation, Target target = Target::a3);

// The stated unit. Otherwise it is `cube` if a tile or a pipe is one that only a cube core has, `vector0` if
// one is a vector core's, and `absent` if nothing tells.
Unit unit_of(const Operation& operation);

}  // namespace gfsim::pto
