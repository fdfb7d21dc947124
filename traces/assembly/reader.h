// PTO assembly as a stream of records.
#pragma once

#include "traces/assembly/limits.h"
#include "traces/reader.h"

namespace gfsim::pto::assembly {

// Whether a file that starts with `head` is a program.
bool looks_like_program(std::string_view head);

// The whole run is rehearsed first, without records. So every fault is an Error here, and none while reading.
std::unique_ptr<Reader> open_program(std::string text, std::string name, const Launch& launch,
                                     const RunLimits& limits = {});

}  // namespace gfsim::pto::assembly
