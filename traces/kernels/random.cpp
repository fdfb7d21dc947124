// Seeded random records. No expression here draws twice, unless in a braced list: the order of evaluation,
// and so the trace, would depend on the compiler.
#include <string>
#include <utility>
#include <vector>

#include "support/mix.h"
#include "traces/kernels/kernels.h"
#include "traces/names.h"

namespace gfsim::pto::kernels {
namespace {

// SplitMix64, started anew for each record, which then does not depend on the order of the blocks.
class Dice {
 public:
  Dice(const Recipe& recipe, const Emitter& out, std::uint64_t step) : state_(recipe.seed) {
    state_ = roll() + out.block();
    state_ = roll() + step;
    state_ = roll();
  }

  std::uint64_t below(std::uint64_t bound) { return roll() % bound; }
  bool one_in(std::uint64_t odds) { return below(odds) == 0; }
  template <class T>
  T among(std::initializer_list<T> choices) {
    return std::data(choices)[below(choices.size())];
  }

 private:
  std::uint64_t roll() { return mix(std::exchange(state_, state_ + mix_step)); }

  std::uint64_t state_;
};

// Emits a well-formed record of `opcode`, on tiles that `read` and `written` make up.
template <class Read, class Written>
void emit_plausible(Opcode opcode, Read read, Written written, std::uint64_t global_slot, Emitter& out) {
  using enum Opcode;
  const Operand tile = opcode == TSTORE ? read() : written();
  const Operand far{TileType::global,
                    (std::uint64_t{0x7f} << 40) + (global_slot << 16),
                    tile.rows,
                    tile.columns,
                    tile.dtype,
                    "ND",
                    5};
  switch (opcode) {
    case TASSIGN:
      return out.assign(tile);
    case TLOAD:
      return out.emit(opcode, {far}, tile);
    case TSTORE:
      return out.emit(opcode, {tile}, far);
    case TMATMUL_ACC:
      return out.emit(opcode, {tile, read(), read()}, tile);
    case TADD:
    case TMUL:
    case TMATMUL:
      return out.emit(opcode, {read(), read()}, tile);
    default:
      return out.emit(opcode, {read()}, tile);
  }
}

Opcode common_opcode(Dice& dice) {
  using enum Opcode;
  return dice.among(
      {TASSIGN, TLOAD, TLOAD, TSTORE, TADD, TADD, TMUL, TEXP, TMOV, TROWMAX, TROWSUM, TMATMUL, TMATMUL_ACC});
}

// Sizes and addresses are multiples of few powers of two, so ranges often coincide, nest or overlap.
Operand wild_operand(Dice& dice) {
  const auto extent = [&] {
    return dice.one_in(40) ? 0 : dice.among<std::uint64_t>({1, 3, 8, 16, 16, 32, 64});
  };
  Operand tile{.memory = dice.one_in(3) ? static_cast<TileType>(1 + dice.below(tile_type_names.size() - 1))
                                        : TileType::vec,
               .address = dice.below(12) * 512,
               .rows = extent(),
               .columns = extent(),
               .dtype = static_cast<DType>(dice.below(dtype_names.size())),
               .layout = dice.among<std::string_view>(
                   {"ND", "ND", "ND", "DN", "NZ", "", row_fractals, column_fractals, accumulator_fractals}),
               .rank = dice.among<std::size_t>({2, 2, 2, 2, 2, 2, 2, 2, 0, 1, 3, 5}),
               .names_memory = dice.one_in(4)};
  if (dice.one_in(12)) tile.address += std::uint64_t{0x7f} << 40;
  return tile;
}

}  // namespace

void dense_step(const Recipe& recipe, std::uint64_t step, Emitter& out) {
  using enum Opcode;
  Dice dice(recipe, out, step);
  const std::uint64_t rows = dice.among<std::uint64_t>({4, 8});
  const auto tile = [&] {
    return Operand{.address = dice.below(48) << 16, .rows = rows, .columns = 2 * rows};
  };
  const Opcode priced = dice.among({TADD, TADD, TADD, TMATMUL, TMATMUL_ACC, TMOV, TROWMAX, TROWSUM});
  const Opcode opcode =
      dice.among({TASSIGN, TASSIGN, TASSIGN, TASSIGN, TLOAD, TLOAD, TSTORE, priced, priced});
  emit_plausible(opcode, tile, tile, dice.below(48), out);
}

void mixed_step(const Recipe& recipe, std::uint64_t step, Emitter& out) {
  Dice dice(recipe, out, step);
  const auto tile = [&] {
    return Operand{.address = dice.below(16) << 16,
                   .rows = dice.among<std::uint64_t>({1, 16, 64, 128}),
                   .columns = dice.among<std::uint64_t>({16, 64, 128}),
                   .dtype = dice.among({DType::float32, DType::float16, DType::bfloat16, DType::int8})};
  };
  const Opcode opcode = common_opcode(dice);
  emit_plausible(opcode, tile, tile, dice.below(16), out);
}

void scattered_step(const Recipe& recipe, std::uint64_t step, Emitter& out) {
  Dice dice(recipe, out, step);
  const auto result_of = [](std::uint64_t writer) {
    return Operand{.address = (std::uint64_t{0x56} << 40) + writer * 4096, .rows = 16, .columns = 64};
  };
  const auto recent = [&] { return result_of(step - std::min(step, 1 + dice.below(24))); };
  emit_plausible(common_opcode(dice), recent, [&] { return result_of(step); }, step, out);
}

void wild_step(const Recipe& recipe, std::uint64_t step, Emitter& out) {
  using enum Opcode;
  Dice dice(recipe, out, step);
  // These have rules of their own, and would otherwise be rare.
  const Opcode special =
      dice.among({TLOAD, TSTORE, TSTORE_FP, TMOV, TEXTRACT, TMATMUL, TMATMUL_ACC, TMATMUL_MX, TMATMUL_MX_ACC,
                  TGEMV_ACC, TAXPY, TINSERT, TPUSH, TPOP, TADD, TROWMAX});
  const Opcode opcode = dice.one_in(2) ? special : static_cast<Opcode>(dice.below(opcodes.size()));
  std::vector<Operand> inputs(dice.among<std::size_t>({0, 1, 1, 1, 2, 2, 2, 3, 4, 5}));
  std::vector<Operand> outputs(dice.among<std::size_t>({0, 1, 1, 1, 1, 1, 1, 2, 2, 4}));
  for (Operand& input : inputs) input = wild_operand(dice);
  for (Operand& output : outputs) output = wild_operand(dice);
  const std::string value = std::to_string(dice.below(100));
  const std::vector<Scalar> scalars(dice.among<std::size_t>({0, 0, 1, 2}), {"int32", value});
  out.emit_any(opcode, inputs, outputs, scalars, dice.one_in(50));
}

}  // namespace gfsim::pto::kernels
