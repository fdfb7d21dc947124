// How full each gauge and queue was in the selected cycles, over all the cores that it observes.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <deque>

#include "reports/html/time_bins.h"
#include "reports/views/level_spans.h"

namespace gfsim {

class LevelStatistics {
 public:
  explicit LevelStatistics(CycleRange cycles) : cycles_(cycles) {}

  // Before a core runs. `labels` name the graph's gauges and then its queues.
  void observe(std::uint32_t block, Machine& machine, std::span<const std::string> labels);
  // Once, after the run: an object for each label. A core counts only while it runs.
  nlohmann::ordered_json finish(std::span<const SelectedCore> cores);

 private:
  struct Series {
    std::string name;
    std::uint64_t capacity;
    TimeBins over_time;
    std::vector<Time> cycles_at_level;
  };
  // Most spans lie in the same bin as the one before, so their areas are summed here first.
  struct Adder {
    void held(Time begin, Time end, std::uint64_t level) {
      if (end > bin_end || level >= series.cycles_at_level.size()) [[unlikely]]
        return held_in_new_bin(begin, end, level);
      series.cycles_at_level[level] += end - begin;
      area += Area{level} * (end - begin);
    }
    void held_in_new_bin(Time begin, Time end, std::uint64_t level);
    void flush();

    Series& series;
    Time bin_end = 0;
    Area area = 0;
  };

  static nlohmann::ordered_json describe(const Series& series, const TimeBins& running);

  CycleRange cycles_;
  std::size_t bins_ = 1;
  std::deque<Series> series_;
  std::map<std::uint32_t, std::deque<LevelSpans<Adder>>> taps_;  // of each block
};

}  // namespace gfsim
