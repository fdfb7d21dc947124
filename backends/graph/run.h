// Runs a graph on a supply of tokens.
#pragma once

#include "backends/run/run.h"

namespace gfsim {

using GraphResult = RunResult;

// The options' own back end plays no part. `cycles` is one past the last transfer, or `until` if it paused.
RunResult run_graph(const Backend& backend, TokenSupply& tokens, const RunOptions& options = {});

}  // namespace gfsim
