// How full the queues and gauges of a machine were. A level counts as it stands at the end of an epoch.
#pragma once

#include <map>

#include "sim/machine.h"

namespace gfsim {

struct Occupancy {
  std::string name;
  std::uint64_t capacity = 0;
  double mean = 0;
  std::uint64_t tokens = 0;
  std::uint64_t peak = 0, cycles_full = 0;  // known only if it was metered
  bool operator==(const Occupancy&) const = default;
};

// Each gauge over the ticks before `end`, from the sums that gauges always keep.
std::vector<Occupancy> gauge_means(const Machine& machine, Time end);

// Meters a machine, which slows it down.
class OccupancyMeters {
 public:
  // Every gauge and queue, or only the gauges whose peaks the graph's description asks for.
  explicit OccupancyMeters(Machine& machine, bool everything = true);
  // Each gauge, and then each queue if everything is metered, in the graph's order, over the ticks before
  // `end`.
  std::vector<Occupancy> read(Time end) const;

 private:
  struct Meter final : LevelTap {
    Meter(std::string name, std::uint64_t capacity, Time period);
    void change(Time now, std::uint64_t entered, std::uint64_t left) override;

    Occupancy totals;
    Time period, since = 0, ticks_full = 0;
    Area area = 0;
    std::uint64_t level = 0;
  };

  const Machine& machine_;
  std::map<std::size_t, Meter> meters_;  // by their row
};

}  // namespace gfsim
