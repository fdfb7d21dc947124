#pragma once

#include "sim/machine.h"

namespace gfsim {

// The fastest form that needs no compiler.
Backend default_backend(const FrozenGraph& graph);

// What `--backend` takes. The first is the default.
std::vector<std::string> backend_names();
BackendChoice backend_named(std::string_view name);

}  // namespace gfsim
