#pragma once

#include <algorithm>
#include <cstddef>

namespace gfsim::pto {

// A short cut that mostly fails costs more than it saves, so it is given a rest before its next trial.
class Trial {
 public:
  // It rests once `patience` trials in a row have each had under `percent` of successes, and longer with
  // each further one.
  Trial(std::size_t percent, std::size_t patience) : needed_(length * percent / 100), patience_(patience) {}

  bool resting() const { return rest_ > 0; }

  // To be called for every turn, also in a rest.
  void count(bool success) {
    if (rest_ > 0) {
      --rest_;
      return;
    }
    successes_ += success ? 1 : 0;
    if (++turns_ < length) return;
    failures_ = successes_ < needed_ ? failures_ + 1 : 0;
    if (failures_ >= patience_) rest_ = 16 * length << std::min<std::size_t>(failures_ - patience_, 3);
    turns_ = successes_ = 0;
  }

 private:
  static constexpr std::size_t length = 1024;

  std::size_t needed_, patience_;
  std::size_t turns_ = 0, successes_ = 0, failures_ = 0, rest_ = 0;
};

}  // namespace gfsim::pto
