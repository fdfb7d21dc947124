// The points of a sweep: every combination of the axes' values, or a seeded sample of them.
#pragma once

#include "sweep/axis.h"

namespace gfsim::sweep {

// A row is one point on one trace.
inline constexpr std::uint64_t max_rows = 1'000'000;

struct Sample {
  std::uint64_t points = 0;  // 0 for all
  std::uint64_t seed = 1;
};

// Points are distinct, and ordered by their positions on the axes, the last axis changing fastest.
class Space {
 public:
  // A key that is varied twice, or too many points, is an Error.
  explicit Space(std::vector<Axis> axes, Sample sample = {});

  const std::vector<Axis>& axes() const { return axes_; }
  std::size_t size() const { return size_; }
  // Of no points if every combination is taken.
  Sample sample() const { return sample_; }
  double combinations() const;

  std::uint64_t value(std::size_t point, std::size_t axis) const;
  std::string value_text(std::size_t point, std::size_t axis) const;
  // A value outside its key's range is an Error.
  davinci::Config config(davinci::Config base, std::size_t point) const;

 private:
  std::uint64_t drawn_position(std::uint64_t draw, std::size_t axis) const;
  void draw_sample();

  std::vector<Axis> axes_;
  Sample sample_;
  std::size_t size_ = 1;
  std::vector<std::size_t> strides_;  // of the whole grid
  std::vector<std::uint64_t> draws_;  // of a sample: each point's positions follow from its draw
};

}  // namespace gfsim::sweep
