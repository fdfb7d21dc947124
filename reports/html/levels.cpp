#include "reports/html/levels.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <numeric>

namespace gfsim {
namespace {

constexpr std::size_t level_bins_in_all = 40'000, histogram_buckets = 65;

double to_hundredths(double value) { return std::round(100 * value) / 100; }

}  // namespace

void LevelStatistics::Adder::held_in_new_bin(Time begin, Time end, std::uint64_t level) {
  flush();
  if (level >= series.cycles_at_level.size()) series.cycles_at_level.resize(level + 1);
  series.cycles_at_level[level] += end - begin;
  series.over_time.add(begin, end, static_cast<double>(level));
  bin_end = series.over_time.end_of_bin_with(end - 1);
}

void LevelStatistics::Adder::flush() {
  if (area > 0) series.over_time.add(bin_end - 1, bin_end, static_cast<double>(std::exchange(area, 0)));
}

void LevelStatistics::observe(std::uint32_t block, Machine& machine, std::span<const std::string> labels) {
  const Graph& graph = machine.graph();
  bins_ = std::clamp<std::size_t>(level_bins_in_all / labels.size(), 8, 512);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (i == series_.size()) {
      const std::size_t gauges = graph.gauges.size();
      series_.push_back({labels[i],
                         i < gauges ? graph.gauges[i].capacity : graph.queues[i - gauges].shape.depth,
                         TimeBins(cycles_.begin, bins_),
                         {0}});
    }
    taps_[block].emplace_back(cycles_, Adder{series_[i]}).attach(machine, i);
  }
}

nlohmann::ordered_json LevelStatistics::describe(const Series& series, const TimeBins& running) {
  const std::vector<Time>& at_level = series.cycles_at_level;
  // A large pool is mostly empty, so its histogram ends at the peak.
  const std::size_t levels = series.capacity < histogram_buckets ? series.capacity + 1 : at_level.size();
  const std::size_t bucket = (std::max(levels, at_level.size()) + histogram_buckets - 1) / histogram_buckets;
  std::vector<Time> histogram((std::max(levels, at_level.size()) + bucket - 1) / bucket);
  double area = 0;
  for (std::size_t level = 0; level < at_level.size(); ++level) {
    histogram[level / bucket] += at_level[level];
    area += static_cast<double>(level) * static_cast<double>(at_level[level]);
  }
  std::vector<double> over_time(running.size());
  for (std::size_t bin = 0; bin < over_time.size(); ++bin)
    over_time[bin] = to_hundredths(series.over_time[bin] / running[bin]);
  const auto cycles = static_cast<double>(std::max<Time>(1, std::reduce(at_level.begin(), at_level.end())));
  return {{"name", series.name},
          {"capacity", series.capacity},
          {"mean", area / cycles},
          {"peak", at_level.size() - 1},
          {"full",
           series.capacity < at_level.size() ? static_cast<double>(at_level[series.capacity]) / cycles : 0},
          {"binCycles", running.width()},
          {"overTime", over_time},
          {"bucketLevels", bucket},
          {"histogram", histogram}};
}

nlohmann::ordered_json LevelStatistics::finish(std::span<const SelectedCore> cores) {
  TimeBins running(cycles_.begin, bins_);
  Time last_end = 0;
  for (const SelectedCore& core : cores) {
    const Time end = std::min(core.result.cycles, cycles_.end);
    for (LevelSpans<Adder>& tap : taps_.at(core.result.block)) {
      tap.pass(end);
      tap.consumer().flush();
    }
    running.add(cycles_.begin, end);
    last_end = std::max(last_end, end);
  }
  nlohmann::ordered_json list = nlohmann::ordered_json::array();
  for (Series& series : series_) {
    series.over_time.reach(last_end);
    list.push_back(describe(series, running));
  }
  return list;
}

}  // namespace gfsim
