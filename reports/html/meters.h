// How full each gauge and queue was, and how many bytes each link carried, in the selected cycles.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <deque>

#include "reports/html/packed.h"
#include "reports/html/time_bins.h"
#include "reports/views/level_spans.h"

namespace gfsim {

class Meters {
 public:
  explicit Meters(CycleRange cycles) : cycles_(cycles) {}

  // Before a machine runs. Machines may run side by side, so they share nothing here.
  void observe(std::uint32_t number, Machine& machine);

  // Each once, after the run. report/levels.js reads the first, which is null for too large a graph.
  nlohmann::ordered_json levels(const analysis::RecordedRun& run, std::span<const SelectedCore> cores,
                                Omissions& omissions);
  nlohmann::ordered_json traffic(const Graph& graph, Time end);

 private:
  class Level {
   public:
    Level(Time origin, std::size_t bins, std::uint64_t capacity)
        : over_time_(origin, bins), capacity_(capacity) {}

    // Most spans lie in the same bin as the one before, so their areas are summed first.
    void held(Time begin, Time end, std::uint64_t level) {
      if (level > peak_) [[unlikely]]
        raise_peak(level);
      histogram_[level >> bucket_shift_] += end - begin;
      cycles_full_ += level == capacity_ ? end - begin : 0;
      if (end > bin_end_) [[unlikely]]
        return held_in_new_bin(begin, end, level);
      area_ += Area{level} * (end - begin);
    }
    void flush(Time end);  // of the last span
    void add(const Level& other);
    // `running` has the cycles that the machines ran, in the same bins.
    void pack(Packer& out, const TimeBins& running) const;

   private:
    void raise_peak(std::uint64_t level);
    void held_in_new_bin(Time begin, Time end, std::uint64_t level);

    TimeBins over_time_;
    std::uint64_t capacity_, peak_ = 0;
    std::vector<Time> histogram_{0};  // its buckets double in width when they become too many
    unsigned bucket_shift_ = 0;
    Time cycles_full_ = 0, bin_end_ = 0;
    Area area_ = 0;
  };
  struct Observed {
    std::size_t bins = 0;
    std::deque<LevelSpans<Level>> levels;
    std::deque<TimeBins> links;
  };

  CycleRange cycles_;
  std::map<std::uint32_t, Observed> machines_;
};

}  // namespace gfsim
