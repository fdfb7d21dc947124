#include "sim/occupancy.h"

namespace gfsim {
namespace {

double mean_level(Area area, Time end) {
  return end == 0 ? 0 : static_cast<double>(area) / static_cast<double>(end);
}

}  // namespace

std::vector<Occupancy> gauge_means(const Machine& machine, Time end) {
  std::vector<Occupancy> means;
  for (const GaugeNode& node : machine.graph().gauges) {
    const Gauge& gauge = machine.gauge(means.size());
    means.push_back({node.name, node.capacity, mean_level(gauge.area(end), end), gauge.entered()});
  }
  return means;
}

OccupancyMeters::Meter::Meter(std::string name, std::uint64_t capacity, Time period)
    : totals{std::move(name), capacity}, period(period) {}

void OccupancyMeters::Meter::change(Time now, std::uint64_t entered, std::uint64_t left) {
  if (now > since) {
    area += Area{level} * (now - since);
    ticks_full += level == totals.capacity ? now - since : 0;
    totals.peak = std::max(totals.peak, level);
    since = now;
  }
  level += entered - left;
  totals.tokens += entered;
}

OccupancyMeters::OccupancyMeters(Machine& machine, bool everything) : machine_(machine) {
  const Graph& graph = machine.graph();
  for (std::size_t i = 0; i < graph.gauges.size(); ++i) {
    const GaugeNode& gauge = graph.gauges[i];
    if (!everything && !graph.description.peak_gauges.contains(gauge.name)) continue;
    machine.gauge(i).tap(
        meters_.try_emplace(i, gauge.name, gauge.capacity, graph.blocks[gauge.block].period).first->second);
  }
  for (std::size_t i = 0; everything && i < graph.queues.size(); ++i) {
    const QueueNode& queue = graph.queues[i];
    const std::size_t row = graph.gauges.size() + i;
    machine.watch_level(i,
                        meters_.try_emplace(row, queue.name, queue.shape.depth, queue.period).first->second);
  }
}

std::vector<Occupancy> OccupancyMeters::read(Time end) const {
  std::vector<Occupancy> rows = gauge_means(machine_, end);
  for (const auto& [row, running] : meters_) {
    Meter meter = running;
    meter.change(end, 0, 0);
    meter.totals.mean = mean_level(meter.area, end);
    meter.totals.cycles_full = (meter.ticks_full + meter.period - 1) / meter.period;
    rows.resize(std::max(rows.size(), row + 1));
    rows[row] = meter.totals;
  }
  return rows;
}

}  // namespace gfsim
