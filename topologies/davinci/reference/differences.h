#pragma once

#include "sim/config.h"

namespace gfsim::davinci {

// Puts a config under frozen semantics, and returns a note for each setting that the reference simulator
// cannot follow. The config of another model is an Error.
std::vector<std::string> make_like_reference(Config& config);

}  // namespace gfsim::davinci
