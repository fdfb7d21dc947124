// The fields that say where a record runs, and what it waits for or signals.
#pragma once

#include "traces/read/arena.h"
#include "traces/read/json_fields.h"
#include "traces/record.h"

namespace gfsim::pto {

// Takes `unit`, `pipe`, `sync` and `fifo` from fields that have the keys of OperationKey.
void decode_synchronization(const Fields& fields, Operation& operation, Remarks& remarks, Arena& arena);

}  // namespace gfsim::pto
