#pragma once

#include "sim/builder/stream.h"

namespace gfsim {

const BlockSpec& sink_spec();

inline void sink(const System& system, const Wire& in, std::string_view name = "") {
  system.add(sink_spec(), name).input("in", in).build();
}

}  // namespace gfsim
