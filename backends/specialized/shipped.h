// The specializations that are generated when gfsim is built. Linking them in registers them here.
#pragma once

#include "sim/kernel/block.h"

namespace gfsim {

struct ShippedCircuit {
  std::string_view structure;  // the graph's structure_json
  std::string_view build_key;
  MakeCircuit make;
};

inline std::span<const ShippedCircuit>& shipped_circuits() {
  static std::span<const ShippedCircuit> circuits;
  return circuits;
}

// A topology with its sizes left open, and all else constant.
struct ShippedFamily {
  struct Number {
    std::size_t block;
    std::string_view name;
    std::uint64_t value;
  };

  std::string_view outline;
  std::span<const Number> known;
  MakeCircuit make;
};

inline std::span<const ShippedFamily>& shipped_families() {
  static std::span<const ShippedFamily> families;
  return families;
}

}  // namespace gfsim
