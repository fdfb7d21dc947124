// What a kernel generator writes its instructions with.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "traces/generate.h"
#include "traces/write/writer.h"

namespace gfsim::pto::kernels {

inline constexpr std::string_view row_fractals = "outer=col_major,inner=row_major,fractal_size=512";
inline constexpr std::string_view column_fractals = "inner=col_major,fractal_size=512";
inline constexpr std::string_view accumulator_fractals = "outer=col_major,inner=row_major,fractal_size=1024";

struct Operand {
  TileType memory = TileType::vec;
  std::uint64_t address = 0;
  std::uint64_t rows = 0, columns = 0;
  DType dtype = DType::float32;
  std::string_view layout = "ND";
  std::size_t rank = 2;       // up to 5, padded in front with ones
  bool names_memory = false;  // has a tile_type in every dialect

  // The part of a buffer that a tile at the edge of a matrix uses.
  Operand cut(std::uint64_t used_rows, std::uint64_t used_columns) const {
    Operand part = *this;
    part.rows = used_rows;
    part.columns = used_columns;
    return part;
  }
  std::uint64_t bytes() const { return (rows * columns * bits_of(dtype, Semantics::standard) + 7) / 8; }
};

// Lays buffers out one after another in each on-chip memory.
class Buffers {
 public:
  Operand take(TileType memory, std::uint64_t rows, std::uint64_t columns, DType dtype,
               std::string_view layout);
  Operand vec(std::uint64_t rows, std::uint64_t columns, DType dtype = DType::float32) {
    return take(TileType::vec, rows, columns, dtype, columns == 1 ? "DN" : "ND");
  }
  // Takes two buffers, and returns the one whose turn it is.
  Operand take_turns(std::uint64_t turn, TileType memory, std::uint64_t rows, std::uint64_t columns,
                     DType dtype, std::string_view layout);

 private:
  std::array<std::uint64_t, static_cast<std::size_t>(TileType::global)> used_{};
};

// A row-major matrix in global memory.
struct Matrix {
  std::uint64_t address, columns;
  DType dtype;

  // The part at (row, column) that `tile` is loaded from or stored to.
  Operand at(std::uint64_t row, std::uint64_t column, const Operand& tile) const;
};

class Emitter {
 public:
  using Operands = std::initializer_list<Operand>;

  Emitter(const Recipe& recipe, Writer& writer, std::uint32_t block)
      : recipe_(recipe), writer_(writer), block_(block) {}

  void emit(Opcode opcode, Operands inputs, const Operand& output,
            std::initializer_list<Scalar> scalars = {}) {
    emit_any(opcode, inputs, {&output, 1}, scalars, false);
  }
  void emit_any(Opcode opcode, std::span<const Operand> inputs, std::span<const Operand> outputs,
                std::span<const Scalar> scalars, bool fault);
  void assign(const Operand& tile);

  // One of up to four matrices, which no other block or run of the kernel shares.
  Matrix matrix(unsigned index, std::uint64_t columns, DType dtype) const;
  void start_run(std::uint64_t run) { run_ = run; }

  std::uint32_t block() const { return block_; }
  std::uint64_t count() const { return count_; }
  bool full() const { return recipe_.records > 0 && count_ == recipe_.records; }

 private:
  const Recipe& recipe_;
  Writer& writer_;
  std::uint32_t block_;
  std::uint64_t count_ = 0, run_ = 0;
};

}  // namespace gfsim::pto::kernels
