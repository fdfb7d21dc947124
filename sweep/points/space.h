// The points of a sweep: every combination of the axes' values, a seeded sample, or those that a search
// chose.
#pragma once

#include "sweep/points/axis.h"

namespace gfsim::sweep {

// A row is one point on one trace.
inline constexpr std::uint64_t max_rows = 1'000'000;

using Point = std::vector<Word>;  // a value for each axis

struct Sample {
  std::uint64_t points = 0;  // 0 for all
  std::uint64_t seed = 1;
  bool adaptive = false;  // whether a search chooses them, rather than chance
};

// Points are distinct, and ordered by their positions on the axes, the last axis changing fastest.
class Space {
 public:
  // A key that is varied twice, or too many points, is an Error. A search starts with no points.
  explicit Space(std::vector<Axis> axes, Sample sample = {});
  // Ends a search. The points are in rising order.
  void take(std::vector<Point> found);

  const std::vector<Axis>& axes() const { return axes_; }
  std::size_t size() const { return size_; }
  // Of no points if every combination is taken.
  Sample sample() const { return sample_; }
  double combinations() const;

  Word value(std::size_t point, std::size_t axis) const;
  std::string value_text(std::size_t point, std::size_t axis) const;
  Point operator[](std::size_t point) const;

 private:
  std::uint64_t drawn_position(std::uint64_t draw, std::size_t axis) const;
  void draw_sample();

  std::vector<Axis> axes_;
  Sample sample_;
  std::size_t size_ = 0;
  std::vector<std::size_t> strides_;  // of the whole grid
  std::vector<std::uint64_t> draws_;  // of a sample: each point's positions follow from its draw
  std::vector<Point> found_;
};

}  // namespace gfsim::sweep
