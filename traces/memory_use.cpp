#include "traces/memory_use.h"

#include <algorithm>

namespace gfsim::pto {
namespace {

// No more than the largest tile.
std::uint64_t allocated_bytes(const Tile& tile) {
  if (tile.physical.empty()) return 0;
  double bits = bits_of(tile.dtype, Semantics::standard);
  for (const std::int64_t extent : tile.physical) bits *= static_cast<double>(extent);
  return static_cast<std::uint64_t>(std::clamp((bits + 7) / 8, 0.0, static_cast<double>(max_tile_bytes)));
}

}  // namespace

void MemoryUse::add(const Operation& operation) {
  if (only_binds_addresses(operation.opcode) || makes_view(operation.opcode)) return;
  for (const auto tiles : {operation.inputs, operation.scratch})
    for (const Tile* tile : tiles) add_tile(*tile, input_memory(operation, *tile));
  for (const Tile* tile : operation.outputs) add_tile(*tile, output_memory(operation, *tile));
}

void MemoryUse::add_tile(const Tile& tile, Memory memory) {
  if (memory == Memory::global || tile.address >> 32 != 0) return;
  std::uint64_t& end = ends_[static_cast<std::size_t>(memory)];
  if (const std::uint64_t allocated = allocated_bytes(tile); allocated > 0)
    end = std::max(end, tile.address + allocated);
  if (tile.elements == 0) return;
  const std::uint64_t last = footprints_.region_at(tile.address, tile).range.last;
  end = std::max({end, last, last + 1});  // the sum wraps at the top of the address space
}

std::vector<MemoryPeak> MemoryUse::peaks(Target target) const {
  std::vector<MemoryPeak> peaks;
  for (std::size_t index = 0; index < ends_.size(); ++index) {
    if (ends_[index] == 0) continue;
    const auto type = static_cast<TileType>(index);
    const OnChipMemory* memory = on_chip_memory(type);
    peaks.push_back({spelling(type), ends_[index], memory != nullptr ? memory->bytes(target) : 0});
  }
  return peaks;
}

}  // namespace gfsim::pto
