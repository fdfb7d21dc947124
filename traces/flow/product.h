// The matrices that a cube instruction multiplies.
#pragma once

#include <optional>

#include "traces/flow/roles.h"

namespace gfsim::pto {

struct Product {
  const Tile *a = nullptr, *b = nullptr;  // null if the record lacks it
  bool accumulates = false;

  // 0 unless both are matrices; nothing if the count does not fit in 64 bits.
  std::optional<std::uint64_t> multiply_accumulates() const {
    if (a == nullptr || b == nullptr || a->shape.size() < 2 || b->shape.size() < 2) return 0;
    const std::int64_t m = a->shape[0], k = a->shape[1], n = b->shape[1];
    if (m == 0 || k == 0 || n == 0) return 0;
    std::uint64_t count = 0;
    if (__builtin_mul_overflow(m, k, &count) || __builtin_mul_overflow(count, n, &count)) return std::nullopt;
    return count;
  }
};

// The MX opcodes list a tile of scales after each matrix.
inline constexpr auto opcode_has_scales = [] {
  std::array<bool, opcodes.size()> has{};
  for (std::size_t i = 0; i < has.size(); ++i) has[i] = opcodes[i].name.find("_MX") != std::string_view::npos;
  return has;
}();

inline Product product_of(Opcode opcode, Tiles inputs, Semantics semantics) {
  constexpr std::size_t scaled_inputs_with_accumulator = 5;
  const bool standard = semantics == Semantics::standard;
  const PriceClass price_class = info_of(opcode).price_class;
  const bool accumulates =
      price_class == PriceClass::accumulate ||
      (price_class == PriceClass::either && standard && inputs.size() == scaled_inputs_with_accumulator &&
       (inputs[0]->type == TileType::acc || inputs[0]->traits.fractal_1024));
  const bool lists_accumulator = accumulates && !(standard && reads_first_output(opcode, inputs.size()));
  const std::size_t a = lists_accumulator ? 1 : 0;
  const std::size_t b = a + (opcode_has_scales[static_cast<std::size_t>(opcode)] ? 2 : 1);
  return {a < inputs.size() ? inputs[a] : nullptr, b < inputs.size() ? inputs[b] : nullptr, accumulates};
}

}  // namespace gfsim::pto
