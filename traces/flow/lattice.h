// The bytes of a strided view: one run of bytes, repeated along any number of dimensions.
#pragma once

#include <cstdint>
#include <vector>

namespace gfsim::pto {

struct Dimension {
  std::int64_t count = 1, stride = 0;
};

// Offsets and strides are in bytes, and not negative. Everything lies within `max_lattice_bytes` of offset 0.
struct Lattice {
  std::int64_t offset = 0, run = 1;
  std::vector<Dimension> dimensions;

  // Gives the same bytes with the longest run and the fewest dimensions, in order of rising stride.
  void simplify();
  std::int64_t end() const;  // one past the last byte
};

inline constexpr std::int64_t max_lattice_bytes = std::int64_t{1} << 58;

// These take simplified lattices, and `b` lies `shift` bytes further on than its offset says.
// A pair too irregular to settle in some 65,000 steps counts as sharing a byte.
bool share_a_byte(const Lattice& a, const Lattice& b, std::int64_t shift);
// Whether `a` has every byte of `b`. Always false if the dimensions of `a` interleave.
bool covers(const Lattice& a, const Lattice& b, std::int64_t shift);

}  // namespace gfsim::pto
