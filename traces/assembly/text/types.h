// The types of the PTO dialect.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "traces/assembly/text/lexer.h"
#include "traces/record.h"

namespace gfsim::pto::assembly {

inline constexpr std::int64_t dynamic = -1;  // an extent that is left to run time

struct Type {
  enum class Kind : std::uint8_t { other, scalar, pointer, view, tile, multi_tile, array };

  Kind kind = Kind::other;
  DType dtype = DType::unknown;       // of the scalar, or of the elements
  std::vector<std::int64_t> extents;  // a tile's physical shape

  // The rest is for tiles, but that a view has a memory and a layout too.
  TileType memory = TileType::global;
  std::string layout = "ND";
  LayoutTraits traits{.nd_or_dn = true};
  std::array<std::int64_t, 2> valid{}, strides{};
  std::uint64_t count = 1;  // of a multi_tile's slots

  // What one tile takes up, rounded up to its memory's alignment.
  std::uint64_t slot_bytes() const;
};

constexpr bool is_real(DType dtype) { return dtype >= DType::float4 && dtype <= DType::float64; }

// The distance that `elements` of this type span. It wraps around, as addresses do.
constexpr std::uint64_t bytes_of(std::uint64_t elements, DType dtype) {
  const unsigned bits = bits_of(dtype, Semantics::standard);
  return bits < 8 ? elements / 2 : elements * (bits / 8);
}

// `size` rounded up to the alignment of an on-chip memory.
std::uint64_t aligned(std::uint64_t size, TileType memory);

// The on-chip memory that a program calls `loc`. Any other name is an Error with no place.
TileType memory_named(std::string_view loc);

bool is_type(const Token& token);

// A type that has no meaning here is of kind `other`. One that is malformed is an Error with no place.
Type parse_type(std::string_view text, const Aliases& aliases);

// The type of a view whose layout is "ND", "DN" or "NZ".
const Type& view_type(std::string_view layout);

}  // namespace gfsim::pto::assembly
