// The run of any graph in brief, for people and as JSON.
#pragma once

#include "backends/graph/run.h"

namespace gfsim {

std::string summary_text(const GraphResult& result);
std::string summary_json(const GraphResult& result);

}  // namespace gfsim
