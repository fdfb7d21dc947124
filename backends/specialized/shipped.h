// The specializations that are generated when gfsim is built, and linked in.
#pragma once

#include "sim/block.h"

namespace gfsim {

struct ShippedCircuit {
  std::string_view structure;  // the graph's structure_json
  std::string_view build_key;
  MakeCircuit make;
};

std::span<const ShippedCircuit> shipped_circuits();

}  // namespace gfsim
