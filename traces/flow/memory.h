// Which memory an operand lives in. Most traces do not say, so it is inferred from layout and use.
#pragma once

#include <cstddef>
#include <cstdint>

#include "traces/names.h"
#include "traces/record.h"

namespace gfsim::pto {

// Each tile type is the memory of the same number. These are the ones that can be inferred.
enum class Memory : std::uint8_t {
  unnamed = static_cast<std::uint8_t>(TileType::absent),  // frozen semantics: all with no tile_type
  vec = static_cast<std::uint8_t>(TileType::vec),
  mat = static_cast<std::uint8_t>(TileType::mat),
  left = static_cast<std::uint8_t>(TileType::left),
  right = static_cast<std::uint8_t>(TileType::right),
  acc = static_cast<std::uint8_t>(TileType::acc),
  global = static_cast<std::uint8_t>(TileType::global),  // the last tile type
  host,
  second_vec  // the Vec memory of a block's second vector core
};
inline constexpr std::size_t memory_count = static_cast<std::size_t>(Memory::second_vec) + 1;

constexpr Memory named_memory(const Tile& tile) { return static_cast<Memory>(tile.type); }

constexpr bool is_store(Opcode opcode) { return opcode == Opcode::TSTORE || opcode == Opcode::TSTORE_FP; }

constexpr std::string_view name_of(Memory memory) {
  if (memory == Memory::second_vec) return "the Vec of vector1";
  return memory == Memory::host ? "Host" : spelling(static_cast<TileType>(memory));
}

// `address` is the tile's own, unless the tile is a view of another.
constexpr Memory infer_memory(const Tile& tile, std::uint64_t address, bool outside_chip, bool feeds_cube) {
  if (tile.type != TileType::absent) return named_memory(tile);
  const LayoutTraits& layout = tile.traits;
  if (outside_chip || (tile.shape.size() == 5 && (layout.nd_or_dn || layout.nz))) return Memory::global;
  if (address >> 32 != 0) return Memory::host;
  if (layout.fractal_1024) return Memory::acc;
  if (layout.nd_or_dn || layout.absent) return Memory::vec;
  if (feeds_cube) return layout.inner_row_major ? Memory::left : Memory::right;
  return Memory::mat;
}

constexpr Memory input_memory(Opcode opcode, const Tile& input, std::uint64_t address) {
  return infer_memory(input, address, opcode == Opcode::TLOAD, engine_of(opcode) == EngineKind::cube);
}

// `source` is the memory of the first input, or `unnamed` if there is none.
constexpr Memory output_memory(Opcode opcode, const Tile& output, std::uint64_t address, Memory source) {
  const bool moves = opcode == Opcode::TMOV || opcode == Opcode::TEXTRACT || opcode == Opcode::TIMG2COL;
  return infer_memory(output, address, is_store(opcode), moves && source == Memory::mat);
}

// Of a block's on-chip memories, only Vec exists twice.
constexpr Memory memory_of_unit(Memory memory, Unit unit) {
  return unit == Unit::vector1 && memory == Memory::vec ? Memory::second_vec : memory;
}

// The memories of the operands of an operation as listed.
constexpr Memory input_memory(const Operation& operation, const Tile& input) {
  return input_memory(operation.opcode, input, input.address);
}

constexpr Memory output_memory(const Operation& operation, const Tile& output) {
  const Memory source =
      operation.inputs.empty() ? Memory::unnamed : input_memory(operation, *operation.inputs[0]);
  return output_memory(operation.opcode, output, output.address, source);
}

}  // namespace gfsim::pto
