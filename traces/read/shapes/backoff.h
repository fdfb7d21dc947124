#pragma once

#include <algorithm>
#include <cstddef>

namespace gfsim::pto {

// A cache that mostly misses costs more than it saves, so it is then paused for a while.
class Backoff {
 public:
  // It pauses once `patience` windows in a row have each had under `percent` of hits, and for longer with
  // each further one.
  Backoff(std::size_t percent, std::size_t patience) : needed_(window * percent / 100), patience_(patience) {}

  bool paused() const { return pause_ > 0; }

  // To be called for every look-up, also for one that a pause skips.
  void count(bool hit) {
    if (pause_ > 0) {
      --pause_;
      return;
    }
    hits_ += hit ? 1 : 0;
    if (++lookups_ < window) return;
    bad_windows_ = hits_ < needed_ ? bad_windows_ + 1 : 0;
    if (bad_windows_ >= patience_) pause_ = 16 * window << std::min<std::size_t>(bad_windows_ - patience_, 3);
    lookups_ = hits_ = 0;
  }

 private:
  static constexpr std::size_t window = 1024;

  std::size_t needed_, patience_;
  std::size_t lookups_ = 0, hits_ = 0, bad_windows_ = 0, pause_ = 0;
};

}  // namespace gfsim::pto
