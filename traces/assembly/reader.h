// PTO assembly as a stream of records.
#pragma once

#include "traces/assembly/limits.h"
#include "traces/reader.h"

namespace gfsim::pto::assembly {

// Whether a file that starts with `head` is a program.
bool looks_like_program(std::string_view head);

// A fault is an Error here, or in a long run perhaps only when reading comes to it. Likewise the notes.
std::unique_ptr<Reader> open_program(std::string text, std::string name, const Launch& launch,
                                     const RunLimits& limits = {});

}  // namespace gfsim::pto::assembly
