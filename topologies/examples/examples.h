// The example topologies by name. Each is a header in this folder, to read, or to call with another config.
#pragma once

#include "sim/graph.h"

namespace gfsim::examples {

std::vector<std::string> names();
// With its default config. An unknown name is an Error.
FrozenGraph elaborate(std::string_view name);

}  // namespace gfsim::examples
