#include "sweep/points/space.h"

#include <fmt/format.h>

#include <set>
#include <unordered_set>

#include "sim/types.h"
#include "support/error.h"
#include "support/mix.h"
#include "support/text.h"

namespace gfsim::sweep {

Space::Space(std::vector<Axis> axes, Sample sample) : axes_(std::move(axes)), sample_(sample) {
  std::set<std::string> keys;
  for (const Axis& axis : axes_) {
    if (!keys.insert(axis.key()).second) {
      throw Error(fmt::format("{} is varied twice; give all its values in one list", axis.key()));
    }
  }
  if (sample.points == 0 || static_cast<double>(sample.points) >= combinations()) sample_ = {};
  const double points = sample_.points > 0 ? static_cast<double>(sample_.points) : combinations();
  if (points > max_rows) {
    throw Error(
        fmt::format("{:.15g} points are more than the limit of {}; take some with --search N or --sample N",
                    points, with_commas(max_rows)));
  }
  if (sample_.adaptive) return;
  size_ = static_cast<std::size_t>(points);
  if (sample_.points > 0) {
    draw_sample();
    return;
  }
  for (std::size_t stride = size_; const Axis& axis : axes_) strides_.push_back(stride /= axis.size());
}

void Space::take(std::vector<Point> found) {
  found_ = std::move(found);
  size_ = found_.size();
}

double Space::combinations() const {
  double count = 1;
  for (const Axis& axis : axes_) count *= static_cast<double>(axis.size());
  return count;
}

std::uint64_t Space::drawn_position(std::uint64_t draw, std::size_t axis) const {
  return static_cast<std::uint64_t>(Area{mix(draw + axis * mix_step)} * axes_[axis].size() >> 64);
}

// Each axis is drawn by itself, so the number of combinations need not fit in a word.
void Space::draw_sample() {
  std::unordered_set<std::uint64_t> taken;
  for (std::uint64_t state = mix(sample_.seed); draws_.size() < size_; state += mix_step) {
    const std::uint64_t draw = mix(state);
    std::uint64_t digest = 0;
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) digest = mix(digest + drawn_position(draw, axis));
    if (taken.insert(digest).second) draws_.push_back(draw);
  }
  std::ranges::sort(draws_, [&](std::uint64_t a, std::uint64_t b) {
    std::size_t axis = 0;
    while (axis + 1 < axes_.size() && drawn_position(a, axis) == drawn_position(b, axis)) ++axis;
    return drawn_position(a, axis) < drawn_position(b, axis);
  });
}

Word Space::value(std::size_t point, std::size_t axis) const {
  if (sample_.adaptive) return found_[point][axis];
  const Axis& values = axes_[axis];
  return values[draws_.empty() ? point / strides_[axis] % values.size()
                               : drawn_position(draws_[point], axis)];
}

std::string Space::value_text(std::size_t point, std::size_t axis) const {
  return axes_[axis].text_of(value(point, axis));
}

Point Space::operator[](std::size_t point) const {
  Point values(axes_.size());
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) values[axis] = value(point, axis);
  return values;
}

}  // namespace gfsim::sweep
