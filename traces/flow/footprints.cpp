#include "traces/flow/footprints.h"

#include <algorithm>
#include <limits>
#include <optional>

namespace gfsim::pto {
namespace {

// The block of elements that a fractal layout stores in one piece. Strides locate only the corners of boxes.
struct Box {
  std::int64_t rows = 0, columns = 0;
  bool row_major = true;
};

std::optional<Box> box_of(const Tile& tile) {
  constexpr std::int64_t side = 16, line_bits = 256;
  if (tile.traits.nd_or_dn || tile.shape.size() != 2 || tile.layout.find("inner=") == std::string_view::npos)
    return std::nullopt;
  const bool row_major = tile.traits.inner_row_major;
  if (tile.traits.fractal_1024) return Box{side, side, row_major};
  if (tile.layout.find("fractal_size=32") != std::string_view::npos) return Box{side, 2, row_major};
  const std::int64_t line = line_bits / bits_of(tile.dtype, Semantics::standard);
  return row_major ? Box{side, line, true} : Box{line, side, false};
}

// The lattices below count elements, not bytes.

// Whole boxes, and then the part of a box that is left over.
std::vector<Lattice> pieces_along(std::int64_t length, std::int64_t stride, std::int64_t box_length,
                                  std::int64_t stride_in_box) {
  const std::int64_t boxes = length / box_length, rest = length % box_length;
  std::vector<Lattice> pieces;
  if (boxes > 0)
    pieces.push_back({0, 1, {{boxes, boxes > 1 ? stride * box_length : 0}, {box_length, stride_in_box}}});
  if (rest > 0) pieces.push_back({boxes * box_length * stride, 1, {{rest, stride_in_box}}});
  return pieces;
}

std::vector<Lattice> boxed_elements(const Tile& tile, const Box& box) {
  // A tile that is allocated with less than whole boxes still occupies only its own elements.
  const std::span<const std::int64_t> physical = tile.physical.size() == 2 ? tile.physical : tile.shape;
  const bool has_own_strides = tile.strides[0] == physical[1] || tile.strides[1] == physical[0];
  std::int64_t allocated = 0;
  if (has_own_strides && (physical[0] % box.rows != 0 || physical[1] % box.columns != 0) &&
      !__builtin_mul_overflow(physical[0], physical[1], &allocated) && allocated > 0 &&
      static_cast<std::uint64_t>(allocated) <= max_tile_bytes)
    return {{0, allocated}};
  std::vector<Lattice> pieces;
  for (const Lattice& rows :
       pieces_along(tile.shape[0], tile.strides[0], box.rows, box.row_major ? box.columns : 1)) {
    for (Lattice& piece :
         pieces_along(tile.shape[1], tile.strides[1], box.columns, box.row_major ? 1 : box.rows)) {
      piece.offset += rows.offset;
      piece.dimensions.insert(piece.dimensions.end(), rows.dimensions.begin(), rows.dimensions.end());
      pieces.push_back(std::move(piece));
    }
  }
  return pieces;
}

std::vector<Lattice> elements_of(const Tile& tile) {
  if (const std::optional<Box> box = box_of(tile)) return boxed_elements(tile, *box);
  Lattice lattice;
  for (std::size_t i = 0; i < tile.shape.size(); ++i)
    lattice.dimensions.push_back({tile.shape[i], tile.strides[i]});
  return {lattice};
}

// Two 4-bit elements share a byte. A pattern that does not repeat in whole bytes is taken without its gaps.
void count_in_bytes(Lattice& lattice, std::int64_t bits) {
  const auto splits_a_byte = [&](const Dimension& dimension) { return dimension.stride * bits % 8 != 0; };
  if (std::ranges::any_of(lattice.dimensions, splits_a_byte))
    lattice = {lattice.offset, lattice.end() - lattice.offset};
  const std::int64_t first = lattice.offset * bits / 8, end = ((lattice.offset + lattice.run) * bits + 7) / 8;
  lattice.offset = first;
  lattice.run = end - first;
  for (Dimension& dimension : lattice.dimensions) dimension.stride = dimension.stride * bits / 8;
  lattice.simplify();
}

// Whether all offsets fit, even counted in bits.
bool has_usable_strides(const Tile& tile) {
  double reach = 0;
  for (std::size_t i = 0; i < tile.shape.size(); ++i)
    reach += static_cast<double>(tile.shape[i] - 1) * static_cast<double>(tile.strides[i]);
  return reach * 128 < static_cast<double>(max_lattice_bytes);
}

}  // namespace

Footprints::Footprint Footprints::measure(const Tile& tile) {
  if (!has_usable_strides(tile)) return {std::numeric_limits<std::uint64_t>::max()};
  std::vector<Lattice> pieces = elements_of(tile);
  std::int64_t end = 0;
  for (Lattice& piece : pieces) {
    piece.simplify();
    count_in_bytes(piece, bits_of(tile.dtype, Semantics::standard));
    end = std::max(end, piece.end());
  }
  Footprint footprint{static_cast<std::uint64_t>(end - 1)};
  if (pieces.size() == 1 && pieces[0].dimensions.empty()) return footprint;
  footprint.pattern =
      static_cast<Pattern>(static_cast<std::size_t>(Pattern::first_sparse) + patterns_.size());
  patterns_.push_back(std::move(pieces));
  return footprint;
}

Footprints::Footprint Footprints::look_up(const Tile& tile) {
  const Box box = box_of(tile).value_or(Box{});
  key_.assign({bits_of(tile.dtype, Semantics::standard), box.rows, box.columns, box.row_major ? 1 : 0});
  key_.insert(key_.end(), tile.shape.begin(), tile.shape.end());
  key_.insert(key_.end(), tile.strides.begin(), tile.strides.end());
  if (box.rows != 0) key_.insert(key_.end(), tile.physical.begin(), tile.physical.end());
  auto known = known_.find(key_);
  if (known == known_.end()) known = known_.emplace(key_, measure(tile)).first;
  return known->second;
}

// A kernel has few kinds of matrix, and comparing with each of those is quicker than a look-up.
Footprints::Footprint Footprints::look_up_matrix(const Tile& tile) {
  constexpr std::size_t most_matrices = 16;
  const bool has_physical = tile.physical.size() == 2;
  const std::array<std::int64_t, 7> numbers{tile.shape[0],
                                            tile.shape[1],
                                            tile.strides[0],
                                            tile.strides[1],
                                            has_physical ? tile.physical[0] : -1,
                                            has_physical ? tile.physical[1] : -1,
                                            static_cast<std::int64_t>(tile.dtype)};
  for (const Matrix& matrix : matrices_) {
    std::int64_t difference = 0;
    for (std::size_t i = 0; i < numbers.size(); ++i) difference |= numbers[i] ^ matrix.numbers[i];
    if (difference == 0 && matrix.layout == tile.layout) return matrix.footprint;
  }
  if (matrices_.size() == most_matrices) matrices_.clear();
  return matrices_.emplace_back(Matrix{numbers, std::string(tile.layout), look_up(tile)}).footprint;
}

[[gnu::noinline]] Region Footprints::strided_region_at(std::uint64_t address, const Tile& tile) {
  const auto bytes_in_a_row = [&] {
    if (!tile.traits.nd_or_dn || tile.shape.size() != 2 || tile.strides[1] != 1) return false;
    return tile.shape[0] == 1 || tile.strides[0] == tile.shape[1];
  };
  Footprint footprint{tile.bytes(Semantics::standard) - 1};
  if (!bytes_in_a_row()) footprint = tile.shape.size() == 2 ? look_up_matrix(tile) : look_up(tile);
  if (footprint.last_offset > ~address) return {{address, ~std::uint64_t{0}}, Pattern::dense};
  return {{address, address + footprint.last_offset}, footprint.pattern};
}

// Of a region without gaps only the part within `common` matters, and that is small enough for a lattice.
Footprints::Placed Footprints::place(const Region& region, const Range& common, Lattice& dense) const {
  if (region.has_gaps()) {
    return {
        patterns_[static_cast<std::size_t>(region.pattern) - static_cast<std::size_t>(Pattern::first_sparse)],
        region.range.first};
  }
  dense.run = static_cast<std::int64_t>(common.last - common.first + 1);
  return {{&dense, 1}, common.first};
}

bool Footprints::meet(const Region& a, const Region& b) const {
  if (a.pattern == Pattern::no_strides && b.pattern == Pattern::no_strides)
    return a.range.contains(b.range) || b.range.contains(a.range);
  if (!a.range.overlaps(b.range)) return false;
  if (a.range.first == b.range.first || (!a.has_gaps() && !b.has_gaps())) return true;
  const Range common{std::max(a.range.first, b.range.first), std::min(a.range.last, b.range.last)};
  Lattice dense;
  const Placed first = place(a, common, dense), second = place(b, common, dense);
  const auto shift = static_cast<std::int64_t>(second.address - first.address);
  return std::ranges::any_of(second.pieces, [&](const Lattice& piece) {
    return std::ranges::any_of(first.pieces,
                               [&](const Lattice& other) { return share_a_byte(other, piece, shift); });
  });
}

bool Footprints::covers(const Region& a, const Region& b) const {
  if (a.plainly_covers(b)) return true;
  if (!a.range.contains(b.range)) return false;
  Lattice dense;
  const Placed outer = place(a, b.range, dense), inner = place(b, b.range, dense);
  const auto shift = static_cast<std::int64_t>(inner.address - outer.address);
  return std::ranges::all_of(inner.pieces, [&](const Lattice& piece) {
    return std::ranges::any_of(outer.pieces,
                               [&](const Lattice& other) { return pto::covers(other, piece, shift); });
  });
}

}  // namespace gfsim::pto
