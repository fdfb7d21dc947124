#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "sim/types.h"

namespace gfsim {

// Sums over time in a fixed number of bins, whose width doubles whenever they no longer reach.
class TimeBins {
 public:
  TimeBins(Time origin, std::size_t count) : origin_(origin), sums_(count) {}

  void reach(Time end) {
    while (end > origin_ + (Time{sums_.size()} << shift_)) {
      for (std::size_t i = 0; i < sums_.size(); ++i) {
        const double sum = std::exchange(sums_[i], 0);
        sums_[i / 2] += sum;
      }
      ++shift_;
    }
    end_ = std::max(end_, end);
  }

  // Adds `weight` for each of the cycles [begin, end), none of which is before the origin.
  void add(Time begin, Time end, double weight = 1) {
    if (end > end_) reach(end);
    while (begin < end) {
      const Time stop = std::min(end, end_of_bin_with(begin));
      sums_[(begin - origin_) >> shift_] +=
          weight * static_cast<double>(static_cast<std::int64_t>(stop - begin));
      begin = stop;
    }
  }

  // Adds the sums of bins with the same origin, each spread evenly over its cycles.
  void add(const TimeBins& other) {
    for (std::size_t bin = 0; bin < other.size(); ++bin) {
      const Time begin = origin_ + bin * other.width(), cycles = other.cycles_in(bin);
      add(begin, begin + cycles, other[bin] / static_cast<double>(cycles));
    }
  }

  Time width() const { return Time{1} << shift_; }
  Time end_of_bin_with(Time cycle) const { return origin_ + ((((cycle - origin_) >> shift_) + 1) << shift_); }
  // The bins that were reached. The last may be narrower than the others.
  std::size_t size() const { return (end_ - origin_ + width() - 1) >> shift_; }
  Time cycles_in(std::size_t bin) const { return std::min(width(), end_ - origin_ - bin * width()); }
  double operator[](std::size_t bin) const { return sums_[bin]; }

 private:
  Time origin_, end_ = origin_;
  unsigned shift_ = 0;
  std::vector<double> sums_;
};

}  // namespace gfsim
