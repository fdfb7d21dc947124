// Kernels that normalize each row of a matrix, a band of rows at a time.
#include <fmt/format.h>

#include "traces/kernels/kernels.h"

namespace gfsim::pto::kernels {
namespace {

// As many rows as fit a 64 KiB tile.
Tiling row_bands(const Recipe& recipe) {
  return {recipe.rows, std::max<std::uint64_t>(65536 / sizeof(float) / recipe.columns, 1)};
}

}  // namespace

std::uint64_t row_steps(const Recipe& recipe) { return row_bands(recipe).count(); }

void softmax_step(const Recipe& recipe, std::uint64_t step, Emitter& out) {
  using enum Opcode;
  const Tiling bands = row_bands(recipe);
  const std::uint64_t rows = bands.size(step), columns = recipe.columns;
  Buffers buffers;
  const Operand x = buffers.vec(bands.piece, columns).cut(rows, columns);
  const Operand scratch = buffers.vec(bands.piece, columns).cut(rows, columns);
  const Operand per_row = buffers.vec(bands.piece, 1).cut(rows, 1);

  // Each value is a new tile, bound to its buffer just before it is made.
  const auto make = [&](Opcode opcode, Emitter::Operands inputs, const Operand& result) {
    out.assign(result);
    out.emit(opcode, inputs, result);
  };
  const auto reduce = [&](Opcode opcode) {
    out.assign(scratch);
    make(opcode, {x, scratch}, per_row);
  };
  make(TLOAD, {out.matrix(0, columns, x.dtype).at(bands.start(step), 0, x)}, x);
  reduce(TROWMAX);
  make(TROWEXPANDSUB, {x, per_row}, x);
  make(TEXP, {x}, x);
  reduce(TROWSUM);
  make(TROWEXPANDDIV, {x, per_row}, x);
  out.emit(TSTORE, {x}, out.matrix(1, columns, x.dtype).at(bands.start(step), 0, x));
}

void layernorm_step(const Recipe& recipe, std::uint64_t step, Emitter& out) {
  using enum Opcode;
  const Tiling bands = row_bands(recipe);
  const std::uint64_t rows = bands.size(step), columns = recipe.columns;
  Buffers buffers;
  const Operand x =
      buffers.take_turns(step, TileType::vec, bands.piece, columns, DType::float32, "ND").cut(rows, columns);
  const Operand squares = buffers.vec(bands.piece, columns).cut(rows, columns);
  const Operand scratch = buffers.vec(bands.piece, columns).cut(rows, columns);
  const Operand per_row = buffers.vec(bands.piece, 1).cut(rows, 1);
  const Operand gain = buffers.vec(1, columns), bias = buffers.vec(1, columns);

  if (step == 0) {
    for (const Operand& tile : {squares, scratch, per_row, gain, bias}) out.assign(tile);
    out.emit(TLOAD, {out.matrix(2, columns, x.dtype).at(0, 0, gain)}, gain);
    out.emit(TLOAD, {out.matrix(3, columns, x.dtype).at(0, 0, bias)}, bias);
  }
  const std::string reciprocal = fmt::format("{:g}", 1 / static_cast<double>(columns));
  const auto take_mean = [&](const Operand& values) {
    out.emit(TROWSUM, {values, scratch}, per_row);
    out.emit(TMULS, {per_row}, per_row, {{"float32", reciprocal}});
  };
  out.assign(x);
  out.emit(TLOAD, {out.matrix(0, columns, x.dtype).at(bands.start(step), 0, x)}, x);
  take_mean(x);
  out.emit(TROWEXPANDSUB, {x, per_row}, x);
  out.emit(TMUL, {x, x}, squares);
  take_mean(squares);
  out.emit(TADDS, {per_row}, per_row, {{"float32", "1e-05"}});
  out.emit(TRSQRT, {per_row}, per_row);
  out.emit(TROWEXPANDMUL, {x, per_row}, x);
  out.emit(TCOLEXPANDMUL, {x, gain}, x);
  out.emit(TCOLEXPANDADD, {x, bias}, x);
  out.emit(TSTORE, {x}, out.matrix(1, columns, x.dtype).at(bands.start(step), 0, x));
}

}  // namespace gfsim::pto::kernels
