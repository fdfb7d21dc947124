// C = A x B. A step loads a panel of each into Mat and multiplies it slice by slice. Panels and slices have
// two buffers each, so that loading, extracting and multiplying overlap.
#include <string>

#include "traces/kernels/kernels.h"

namespace gfsim::pto::kernels {
namespace {

struct GemmTilings {
  explicit GemmTilings(const Recipe& recipe)
      : rows(recipe.rows, 128), columns(recipe.columns, 256), panels(recipe.depth, 256) {}
  Tiling rows, columns, panels;
};

void multiply_panels(const Operand& a, const Operand& b, const Operand& sum, bool first_panel, Emitter& out) {
  using enum Opcode;
  const Tiling slices(a.columns, 64);
  for (std::uint64_t slice = 0; slice < slices.count(); ++slice) {
    Buffers buffers;
    const Operand left = buffers.take_turns(slice, TileType::left, 128, 64, a.dtype, row_fractals)
                             .cut(a.rows, slices.size(slice));
    const Operand right = buffers.take_turns(slice, TileType::right, 64, 256, b.dtype, column_fractals)
                              .cut(slices.size(slice), b.columns);
    const std::string offset = std::to_string(slices.start(slice));
    out.emit(TEXTRACT, {a}, left, {{"uint16", "0"}, {"uint16", offset}});
    out.emit(TEXTRACT, {b}, right, {{"uint16", offset}, {"uint16", "0"}});
    if (first_panel && slice == 0) {
      out.emit(TMATMUL, {left, right}, sum);
    } else {
      out.emit(TMATMUL_ACC, {sum, left, right}, sum);
    }
  }
}

}  // namespace

std::uint64_t gemm_steps(const Recipe& recipe) {
  const GemmTilings tilings(recipe);
  return tilings.rows.count() * tilings.columns.count() * tilings.panels.count();
}

void gemm_step(const Recipe& recipe, std::uint64_t step, Emitter& out) {
  const auto [rows, columns, panels] = GemmTilings(recipe);
  const std::uint64_t panel = step % panels.count(), tile = step / panels.count();
  const std::uint64_t row = tile / columns.count(), column = tile % columns.count();
  Buffers buffers;
  const Operand a =
      buffers.take_turns(step, TileType::mat, rows.piece, panels.piece, DType::float16, row_fractals)
          .cut(rows.size(row), panels.size(panel));
  const Operand b =
      buffers.take_turns(step, TileType::mat, panels.piece, columns.piece, DType::float16, column_fractals)
          .cut(panels.size(panel), columns.size(column));
  const Operand sum = buffers.take(TileType::acc, a.rows, b.columns, DType::float32, accumulator_fractals);

  if (step == 0) out.assign(sum);
  if (step < 2) out.assign(a), out.assign(b);
  out.emit(Opcode::TLOAD, {out.matrix(0, recipe.depth, a.dtype).at(rows.start(row), panels.start(panel), a)},
           a);
  out.emit(Opcode::TLOAD,
           {out.matrix(1, recipe.columns, b.dtype).at(panels.start(panel), columns.start(column), b)}, b);
  multiply_panels(a, b, sum, panel == 0, out);
  if (panel + 1 < panels.count()) return;
  out.emit(Opcode::TSTORE, {sum},
           out.matrix(2, recipe.columns, sum.dtype).at(rows.start(row), columns.start(column), sum));
}

}  // namespace gfsim::pto::kernels
