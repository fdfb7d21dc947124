#pragma once

#include "backends/rtl/design.h"

namespace gfsim::rtl {

// Writes a folder that builds on its own: the design, its file list and a note on how to drive it.
// A hand-written module that is there already, and differs, is an Error unless `overwrite` is set.
void emit(const Graph& graph, const Design& design, const std::string& folder, bool overwrite = false);

}  // namespace gfsim::rtl
