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

OccupancyMeters::OccupancyMeters(Machine& machine) {
  const Graph& graph = machine.graph();
  for (std::size_t i = 0; i < graph.gauges.size(); ++i) {
    const GaugeNode& gauge = graph.gauges[i];
    machine.gauge(i).tap(meters_.emplace_back(gauge.name, gauge.capacity, graph.blocks[gauge.block].period));
  }
  for (std::size_t i = 0; i < graph.queues.size(); ++i) {
    const QueueNode& queue = graph.queues[i];
    machine.watch_level(i, meters_.emplace_back(queue.name, queue.shape.depth, queue.period));
  }
}

std::vector<Occupancy> OccupancyMeters::read(Time end) const {
  std::vector<Occupancy> rows;
  for (Meter meter : meters_) {
    meter.change(end, 0, 0);
    meter.totals.mean = mean_level(meter.area, end);
    meter.totals.cycles_full = (meter.ticks_full + meter.period - 1) / meter.period;
    rows.push_back(meter.totals);
  }
  return rows;
}

}  // namespace gfsim
