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

// DavinciOO under one semantics, with its sizes left open, and all else constant.
struct ShippedFamily {
  struct Fact {
    std::size_t block;
    std::string_view name;
    std::uint64_t value;
  };

  std::string_view outline;
  std::span<const Fact> facts;
  MakeCircuit make;
};

std::span<const ShippedFamily> shipped_families();

}  // namespace gfsim
