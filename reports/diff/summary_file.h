// Reads a saved summary back, as one side of a diff.
#pragma once

#include "analysis/diff/run_outline.h"

namespace gfsim {

// What `run` or `explain` wrote with --summary-out, or the reference simulator did. Bad input is an Error.
// The outline has a config if one of the models has all its keys. The first is that of a summary that names
// none.
analysis::RunOutline read_summary(const std::string& path, std::span<const ModelPtr> models);

}  // namespace gfsim
