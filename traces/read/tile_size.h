#pragma once

#include <algorithm>

#include "traces/record.h"

namespace gfsim::pto {

enum class SizeFault : std::uint8_t {
  none,
  too_large,
  physical_too_large,
  past_address_space,
  strides_rank,
  physical_rank,
  too_spread
};

// The number of elements in `shape`, or 0 for an empty one. False if they exceed the limit.
inline bool count_elements(std::span<const std::int64_t> shape, DType dtype, std::uint64_t& elements) {
  elements = shape.empty() ? 0 : 1;
  bool overflows = false;
  for (const std::int64_t dimension : shape)
    overflows |= __builtin_mul_overflow(elements, dimension, &elements);
  if (overflows && std::ranges::count(shape, 0) == 0) return false;
  const unsigned bits = std::max(bits_of(dtype, Semantics::standard), bits_of(dtype, Semantics::frozen));
  return elements <= max_tile_bytes * 8 && elements * bits <= max_tile_bytes * 8;
}

// Sets the elements of a tile whose dimensions and strides are not negative, and checks that they fit.
inline SizeFault measure(Tile& tile) {
  if (!count_elements(tile.shape, tile.dtype, tile.elements)) return SizeFault::too_large;
  if (tile.elements > 0 && tile.bytes(Semantics::standard) - 1 > ~tile.address)
    return SizeFault::past_address_space;
  if (!tile.physical.empty()) {
    if (tile.physical.size() != tile.shape.size()) return SizeFault::physical_rank;
    if (std::uint64_t allocated = 0; !count_elements(tile.physical, tile.dtype, allocated))
      return SizeFault::physical_too_large;
  }
  if (!tile.strides.empty() && tile.strides.size() != tile.shape.size()) return SizeFault::strides_rank;
  for (std::size_t i = 0; i < tile.strides.size(); ++i) {
    std::uint64_t reach = 0;
    if (__builtin_mul_overflow(tile.shape[i], tile.strides[i], &reach) || reach >> 56 != 0)
      return SizeFault::too_spread;
  }
  return SizeFault::none;
}

}  // namespace gfsim::pto
