// Flash attention. A step takes one tile of queries past one tile of keys and values, and keeps a running
// maximum and sum for each row, so that the softmax never needs all the scores at once.
#include <fmt/format.h>

#include <cmath>

#include "traces/kernels/kernels.h"

namespace gfsim::pto::kernels {
namespace {

constexpr std::uint64_t attention_tile = 128;

class AttentionStep {
  using enum Opcode;
  using enum TileType;

 public:
  AttentionStep(const Recipe& recipe, std::uint64_t step, Emitter& out)
      : out_(out),
        queries_(recipe.rows, attention_tile),
        keys_(recipe.columns, attention_tile),
        head_(recipe.depth),
        step_(step) {}

  void emit() {
    if (step_ == 0) {
      for (const Operand& tile : {scores_, scratch_, weights_, result_, update_, maximum_, sum_})
        out_.assign(tile);
    }
    score();
    soften();
    weigh_values();
    if (key_tile_ + 1 < keys_.count()) return;
    out_.emit(TROWEXPANDDIV, {result_, sum_}, result_);
    out_.emit(TSTORE, {result_},
              out_.matrix(3, head_, result_.dtype).at(queries_.start(query_tile_), 0, result_));
  }

 private:
  // A half-precision operand of the cube, and the buffer in Mat that it comes through.
  struct Staged {
    Operand staging, operand;
  };

  Staged stage(TileType side, std::uint64_t turn, std::uint64_t rows, std::uint64_t columns) {
    const std::string_view layout = side == left ? row_fractals : column_fractals;
    const std::uint64_t widest = std::max(head_, attention_tile);
    return {
        buffers_.take_turns(turn, mat, attention_tile, widest, DType::float16, layout).cut(rows, columns),
        buffers_.take_turns(turn, side, attention_tile, widest, DType::float16, layout).cut(rows, columns)};
  }
  Operand accumulator(std::uint64_t room, std::uint64_t columns) {
    return buffers_.take(acc, queries_.piece, room, DType::float32, accumulator_fractals).cut(rows_, columns);
  }
  Operand band(std::uint64_t room, std::uint64_t columns, DType dtype = DType::float32) {
    return buffers_.vec(queries_.piece, room, dtype).cut(rows_, columns);
  }

  void load(unsigned matrix, std::uint64_t row, const Staged& tile) {
    out_.assign(tile.staging);
    out_.emit(TLOAD, {out_.matrix(matrix, head_, DType::float16).at(row, 0, tile.staging)}, tile.staging);
    out_.emit(TMOV, {tile.staging}, tile.operand);
  }

  void score() {
    if (key_tile_ == 0) load(0, queries_.start(query_tile_), q_);
    load(1, keys_.start(key_tile_), k_);
    out_.emit(TMATMUL, {q_.operand, k_.operand}, qk_);
    out_.emit(TMOV, {qk_}, scores_);
    const std::string scale = fmt::format("{:g}", 1 / std::sqrt(static_cast<double>(head_)));
    out_.emit(TMULS, {scores_}, scores_, {{"float32", scale}});
  }

  void soften() {
    const bool first = key_tile_ == 0;
    out_.emit(TROWMAX, {scores_, scratch_}, first ? maximum_ : partial_);
    if (!first) {
      out_.emit(TMAX, {maximum_, partial_}, partial_);
      out_.emit(TSUB, {maximum_, partial_}, correction_);
      out_.emit(TEXP, {correction_}, correction_);
      out_.emit(TMOV, {partial_}, maximum_);
    }
    out_.emit(TROWEXPANDSUB, {scores_, maximum_}, scores_);
    out_.emit(TEXP, {scores_}, scores_);
    out_.emit(TROWSUM, {scores_, scratch_}, first ? sum_ : partial_);
    if (first) return;
    out_.emit(TMUL, {sum_, correction_}, sum_);
    out_.emit(TADD, {sum_, partial_}, sum_);
  }

  void weigh_values() {
    out_.emit(TCVT, {scores_}, weights_, {{"enum", "0"}});
    out_.emit(TMOV, {weights_}, p_.staging);
    out_.emit(TMOV, {p_.staging}, p_.operand);
    load(2, keys_.start(key_tile_), v_);
    out_.emit(TMATMUL, {p_.operand, v_.operand}, pv_);
    out_.emit(TMOV, {pv_}, key_tile_ == 0 ? result_ : update_);
    if (key_tile_ == 0) return;
    out_.emit(TROWEXPANDMUL, {result_, correction_}, result_);
    out_.emit(TADD, {result_, update_}, result_);
  }

  Emitter& out_;
  Tiling queries_, keys_;
  std::uint64_t head_, step_;
  std::uint64_t query_tile_ = step_ / keys_.count(), key_tile_ = step_ % keys_.count();
  std::uint64_t rows_ = queries_.size(query_tile_), columns_ = keys_.size(key_tile_);
  Buffers buffers_;
  Staged q_ = stage(left, query_tile_, rows_, head_), k_ = stage(right, step_, head_, columns_);
  Staged p_ = stage(left, step_, rows_, columns_), v_ = stage(right, step_, columns_, head_);
  Operand qk_ = accumulator(keys_.piece, columns_), pv_ = accumulator(head_, head_);
  Operand scores_ = band(keys_.piece, columns_), scratch_ = band(keys_.piece, columns_);
  Operand weights_ = band(keys_.piece, columns_, DType::float16);
  Operand result_ = band(head_, head_), update_ = band(head_, head_);
  Operand maximum_ = band(1, 1), sum_ = band(1, 1), partial_ = band(1, 1), correction_ = band(1, 1);
};

}  // namespace

std::uint64_t attention_steps(const Recipe& recipe) {
  return Tiling(recipe.rows, attention_tile).count() * Tiling(recipe.columns, attention_tile).count();
}

void attention_step(const Recipe& recipe, std::uint64_t step, Emitter& out) {
  AttentionStep(recipe, step, out).emit();
}

}  // namespace gfsim::pto::kernels
