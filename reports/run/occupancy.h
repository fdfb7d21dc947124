// How full the gauges and queues were, as CSV.
#pragma once

#include <deque>

#include "backends/run/result.h"
#include "support/output.h"

namespace gfsim {

// Over the whole run: rows for each core that had a machine to itself, or else for the one machine.
void write_occupancy(const RunResult& result, TextSink& out);

// Over time: a row for each machine and interval, and a column of mean levels for each gauge and queue.
class OccupancySeries {
 public:
  // With an interval of 0 it takes the least power of two that gives a machine at most 1,024 rows.
  explicit OccupancySeries(Time interval) : interval_(interval) {}

  void observe(std::uint32_t block, Machine& machine);
  void write(const RunResult& result, TextSink& out);

 private:
  struct Series final : LevelTap {
    explicit Series(Time interval) : interval(std::max<Time>(interval, 1)), is_fixed(interval != 0) {}
    void change(Time now, std::uint64_t entered, std::uint64_t left) override;
    void double_interval();

    Time interval, since = 0;
    bool is_fixed;
    std::uint64_t level = 0;
    std::vector<double> areas;
  };

  Time interval_;
  std::map<std::uint32_t, std::deque<Series>> machines_;
};

}  // namespace gfsim
