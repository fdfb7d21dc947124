// How much of each on-chip memory a kernel needs.
#pragma once

#include <array>
#include <vector>

#include "traces/flow/footprints.h"
#include "traces/flow/memory.h"
#include "traces/target.h"

namespace gfsim::pto {

struct MemoryPeak {
  std::string_view name;
  std::uint64_t peak_bytes = 0;  // up to the end of its highest tile, on any core
  std::uint64_t size_bytes = 0;  // 0 if the size is not known
};

class MemoryUse {
 public:
  void add(const Operation& operation);
  // Of the memories that hold a tile. Tiles at host pointers are in none.
  std::vector<MemoryPeak> peaks(Target target) const;

 private:
  void add_tile(const Tile& tile, Memory memory);

  std::array<std::uint64_t, memory_count> ends_{};
  Footprints footprints_;
};

}  // namespace gfsim::pto
