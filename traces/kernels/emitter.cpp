#include "traces/kernels/emitter.h"

#include <algorithm>
#include <string>

namespace gfsim::pto::kernels {
namespace {

constexpr std::uint64_t global_base = std::uint64_t{1} << 47, host_base = std::uint64_t{0x55} << 40;

std::uint64_t aligned_to(std::uint64_t bytes, std::uint64_t alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

// A Tile with the shape that it points to.
struct ShapedTile {
  void describe(const Operand& operand, Dialect dialect) {
    shape = {1, 1, 1, static_cast<std::int64_t>(operand.rows), static_cast<std::int64_t>(operand.columns)};
    tile = {.address = operand.address,
            .shape = std::span(shape).last(operand.rank),
            .layout = operand.layout,
            .dtype = operand.dtype};
    if (dialect == Dialect::tile_types || operand.names_memory) tile.type = operand.memory;
    if (dialect == Dialect::host_pointers && operand.memory != TileType::global) {
      tile.address += host_base + (static_cast<std::uint64_t>(operand.memory) << 32);
    }
  }

  std::array<std::int64_t, 5> shape;
  Tile tile;
};

}  // namespace

Operand Buffers::take(TileType memory, std::uint64_t rows, std::uint64_t columns, DType dtype,
                      std::string_view layout) {
  std::uint64_t& used = used_.at(static_cast<std::size_t>(memory));
  const Operand buffer{memory, used, rows, columns, dtype, layout};
  used += aligned_to(buffer.bytes(), 512);
  return buffer;
}

Operand Buffers::take_turns(std::uint64_t turn, TileType memory, std::uint64_t rows, std::uint64_t columns,
                            DType dtype, std::string_view layout) {
  const std::array pair{take(memory, rows, columns, dtype, layout),
                        take(memory, rows, columns, dtype, layout)};
  return pair[turn % 2];
}

Operand Matrix::at(std::uint64_t row, std::uint64_t column, const Operand& tile) const {
  const std::uint64_t offset = (row * columns + column) * bits_of(dtype, Semantics::standard) / 8;
  return {TileType::global, address + offset, tile.rows, tile.columns, dtype, "ND", 5};
}

void Emitter::emit_any(Opcode opcode, std::span<const Operand> inputs, std::span<const Operand> outputs,
                       std::span<const Scalar> scalars, bool fault) {
  if (full()) return;
  std::array<ShapedTile, 10> shaped;
  std::array<const Tile*, shaped.size()> tiles{};
  const std::size_t count = inputs.size() + outputs.size();
  for (std::size_t i = 0; i < count; ++i) {
    shaped.at(i).describe(i < inputs.size() ? inputs[i] : outputs[i - inputs.size()], recipe_.dialect);
    tiles[i] = &shaped[i].tile;
  }
  const Operation operation{.inputs = std::span(tiles).first(inputs.size()),
                            .outputs = std::span(tiles).subspan(inputs.size(), outputs.size()),
                            .scalars = scalars,
                            .opcode = opcode,
                            .fault = fault};
  writer_.write({.operation = &operation, .sequence = count_++, .block = block_});
}

void Emitter::assign(const Operand& tile) {
  const std::string address = std::to_string(tile.address);
  emit(Opcode::TASSIGN, {}, tile, {{"uint64", address}});
}

Matrix Emitter::matrix(unsigned index, std::uint64_t columns, DType dtype) const {
  const std::uint64_t most_elements =
      std::max(recipe_.rows * recipe_.columns, std::max(recipe_.rows, recipe_.columns) * recipe_.depth);
  const std::uint64_t slot = (run_ * recipe_.blocks + block_) * 4 + index;
  return {global_base + slot * aligned_to(most_elements * sizeof(float), 4096), columns, dtype};
}

}  // namespace gfsim::pto::kernels
