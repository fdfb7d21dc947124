// The exact bytes of tiles that have strides.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "traces/flow/lattice.h"
#include "traces/flow/region.h"
#include "traces/record.h"

namespace gfsim::pto {

// Numbers the patterns of the tiles that it sees, and compares regions that have those numbers.
class Footprints {
 public:
  // A tile without strides is its bytes in a row, and at least one. A tile with strides must not be empty.
  Region region_at(std::uint64_t address, const Tile& tile) {
    if (!tile.strides.empty()) return strided_region_at(address, tile);
    const std::uint64_t extent = std::max<std::uint64_t>(tile.bytes(Semantics::standard), 1) - 1;
    return {{address, address + std::min(extent, ~address)}};
  }

  // Whether the two share a byte. If neither has strides they must nest, since ranges that merely overlap
  // are what neighbouring column tiles of one matrix look like then.
  bool meet(const Region& a, const Region& b) const;
  // Whether `a` has every byte of `b`. It may miss that for irregular strides.
  bool covers(const Region& a, const Region& b) const;

 private:
  struct Footprint {
    std::uint64_t last_offset = 0;
    Pattern pattern = Pattern::dense;
  };

  struct Matrix {
    std::array<std::int64_t, 7> numbers;  // shape, strides, physical shape and dtype
    std::string layout;
    Footprint footprint;
  };

  struct Placed {
    std::span<const Lattice> pieces;
    std::uint64_t address;
  };

  Region strided_region_at(std::uint64_t address, const Tile& tile);
  Footprint look_up_matrix(const Tile& tile);
  Footprint look_up(const Tile& tile);
  Footprint measure(const Tile& tile);
  Placed place(const Region& region, const Range& common, Lattice& dense) const;

  std::map<std::vector<std::int64_t>, Footprint> known_;  // by element size, box, shape and strides
  std::vector<std::int64_t> key_;
  std::vector<Matrix> matrices_;
  std::vector<std::vector<Lattice>> patterns_;  // from Pattern::first_sparse on, each starting at offset 0
};

}  // namespace gfsim::pto
