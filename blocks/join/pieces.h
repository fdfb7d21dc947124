// How several tokens, the parts, lie within one, the whole.
#pragma once

#include <span>
#include <vector>

#include "sim/kernel/token.h"

namespace gfsim::providers {

// Read from a list that has four numbers for each piece, in the order of the parts: the part, the offset in
// the part, the offset in the whole, and the width. No piece straddles two words.
class Pieces {
 public:
  Pieces(std::span<const std::uint64_t> list, std::size_t parts) : of_part_(parts) {
    for (std::size_t i = 0; i < list.size(); i += 4) {
      of_part_[list[i]].push_back({list[i + 1], list[i + 2], low_bits(list[i + 3])});
    }
  }

  // The bits that are written are still 0.
  void gather(std::size_t index, const Token* part, Token* whole) const {
    for (const Piece& piece : of_part_[index]) copy(part, piece.in_part, whole, piece.in_whole, piece.mask);
  }
  void scatter(std::size_t index, const Token* whole, Token* part) const {
    for (const Piece& piece : of_part_[index]) copy(whole, piece.in_whole, part, piece.in_part, piece.mask);
  }

 private:
  struct Piece {
    std::size_t in_part, in_whole;
    Word mask;
  };

  static void copy(const Token* from, std::size_t from_bit, Token* to, std::size_t to_bit, Word mask) {
    to->words()[to_bit / 64] |= (from->words()[from_bit / 64] >> (from_bit % 64) & mask) << (to_bit % 64);
  }

  std::vector<std::vector<Piece>> of_part_;
};

}  // namespace gfsim::providers
