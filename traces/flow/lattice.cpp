#include "traces/flow/lattice.h"

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <numeric>

namespace gfsim::pto {
namespace {

std::int64_t reach_of(const Dimension& dimension) { return (dimension.count - 1) * dimension.stride; }

// Decides whether some choice of an index in each dimension gives an offset within an interval.
class OffsetSearch {
 public:
  OffsetSearch(const std::vector<Dimension>& first, const std::vector<Dimension>& second) {
    boost::container::small_vector<Dimension, 8> all(first.size() + second.size());
    std::ranges::merge(first, second, all.begin(), {}, &Dimension::stride, &Dimension::stride);
    for (const Dimension& dimension : all) {
      const Level below = levels_.empty() ? Level{} : levels_.back();
      if (below.stride == dimension.stride)
        levels_.back().last_index += dimension.count - 1;
      else
        levels_.push_back({dimension.stride, dimension.count - 1,
                           below.reach_below + below.stride * below.last_index,
                           std::gcd(below.divisor, dimension.stride)});
    }
  }

  bool reaches(std::int64_t low, std::int64_t high) { return search(levels_.size(), low, high); }

 private:
  struct Level {
    std::int64_t stride = 0, last_index = 0;
    std::int64_t reach_below = 0;  // the largest offset that the smaller strides add up to
    std::int64_t divisor = 0;      // of this stride and all smaller ones
  };

  // The largest stride goes first, since few of its indices leave a remainder that the others can make up.
  bool search(std::size_t levels, std::int64_t low, std::int64_t high) {
    if (high < 0) return false;
    if (low <= 0) return true;
    if (levels == 0) return false;
    const Level& level = levels_[levels - 1];
    if (high - high % level.divisor < low) return false;
    const std::int64_t first =
        (std::max<std::int64_t>(low - level.reach_below, 0) + level.stride - 1) / level.stride;
    const std::int64_t last = std::min(level.last_index, high / level.stride);
    for (std::int64_t index = first; index <= last; ++index) {
      const std::int64_t taken = index * level.stride;
      if (--steps_left_ < 0 || search(levels - 1, low - taken, high - taken)) return true;
    }
    return false;
  }

  boost::container::small_vector<Level, 8> levels_;
  std::int64_t steps_left_ = 1 << 16;
};

}  // namespace

void Lattice::simplify() {
  std::erase_if(dimensions, [](const Dimension& dimension) { return reach_of(dimension) == 0; });
  std::ranges::sort(dimensions, {}, &Dimension::stride);
  std::vector<Dimension> kept;
  for (const Dimension& dimension : dimensions) {
    if (kept.empty() && dimension.stride <= run)
      run += reach_of(dimension);
    else if (!kept.empty() && dimension.stride == kept.back().count * kept.back().stride)
      kept.back().count *= dimension.count;
    else
      kept.push_back(dimension);
  }
  dimensions = std::move(kept);
}

std::int64_t Lattice::end() const {
  std::int64_t end = offset + run;
  for (const Dimension& dimension : dimensions) end += reach_of(dimension);
  return end;
}

bool share_a_byte(const Lattice& a, const Lattice& b, std::int64_t shift) {
  // Counting b's indices down from its last run turns the distance between two runs into a sum.
  const std::int64_t to_last_run = b.end() - b.run + shift - a.offset;
  return OffsetSearch(a.dimensions, b.dimensions).reaches(to_last_run - a.run + 1, to_last_run + b.run - 1);
}

bool covers(const Lattice& a, const Lattice& b, std::int64_t shift) {
  if (b.offset + shift < a.offset || b.end() + shift > a.end()) return false;
  // The gaps between the steps of each dimension are a lattice too, and `b` must miss them all.
  std::int64_t step_bytes = a.run;
  for (auto dimension = a.dimensions.begin(); dimension != a.dimensions.end(); ++dimension) {
    if (dimension->stride < step_bytes) return false;
    Lattice gaps{a.offset + step_bytes, dimension->stride - step_bytes, {dimension, a.dimensions.end()}};
    --gaps.dimensions.front().count;
    if (gaps.run > 0 && share_a_byte(gaps, b, shift)) return false;
    step_bytes += reach_of(*dimension);
  }
  return true;
}

}  // namespace gfsim::pto
