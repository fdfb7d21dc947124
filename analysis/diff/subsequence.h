// A long common subsequence of two sequences, in time that grows with their length and not its square.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace gfsim::analysis {

struct Match {
  std::uint32_t before = 0, after = 0;
  bool operator==(const Match&) const = default;
};

// The matches rise in both positions. They are as many as possible if a few hundred insertions and
// deletions explain the difference; beyond that the search is greedy, between anchors where it finds any.
std::vector<Match> common_subsequence(std::span<const std::uint64_t> before,
                                      std::span<const std::uint64_t> after);

}  // namespace gfsim::analysis
