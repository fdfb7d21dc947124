#include "reports/run/occupancy.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace gfsim {

void write_occupancy(const RunResult& result, TextSink& out) {
  const auto write_rows = [&](std::uint32_t block, const std::vector<Occupancy>& rows) {
    for (const Occupancy& row : rows) {
      out.write(fmt::format("{},{},{},{:.6f},{},{},{}\n", block, row.name, row.capacity, row.mean, row.peak,
                            row.cycles_full, row.tokens));
    }
  };
  out.write("block,name,capacity,mean,peak,cycles_full,tokens\n");
  if (!result.of_trace || !result.graph->description.cores.empty()) return write_rows(0, result.occupancy);
  for (const CoreResult& core : result.cores) write_rows(core.block, core.occupancy);
}

void OccupancySeries::Series::change(Time now, std::uint64_t entered, std::uint64_t left) {
  constexpr std::size_t usual_rows = 1024, most_rows = 1U << 20;
  while (!is_fixed && now > usual_rows * interval) double_interval();
  if (now / interval > most_rows)
    throw Error("the occupancy over time passes the limit of 1,048,576 rows; raise --interval");
  areas.resize(std::max<std::size_t>(areas.size(), (now + interval - 1) / interval));
  for (Time at = since; level > 0 && at < now;) {
    const Time end = std::min(now, (at / interval + 1) * interval);
    areas[at / interval] += static_cast<double>(level) * static_cast<double>(end - at);
    at = end;
  }
  since = now;
  level += entered - left;
}

void OccupancySeries::Series::double_interval() {
  for (std::size_t i = 0; i < areas.size(); i += 2)
    areas[i / 2] = areas[i] + (i + 1 < areas.size() ? areas[i + 1] : 0);
  areas.resize((areas.size() + 1) / 2);
  interval *= 2;
}

void OccupancySeries::observe(std::uint32_t block, Machine& machine) {
  std::deque<Series>& all = machines_[block];
  for (std::size_t gauge = 0; gauge < machine.graph().gauges.size(); ++gauge)
    machine.gauge(gauge).tap(all.emplace_back(interval_));
  for (std::size_t queue = 0; queue < machine.graph().queues.size(); ++queue)
    machine.watch_level(queue, all.emplace_back(interval_));
}

void OccupancySeries::write(const RunResult& result, TextSink& out) {
  out.write(fmt::format("block,begin,end,{}\n", fmt::join(result.outline->labels, ",")));
  for (auto& [block, all] : machines_) {
    const bool has_own_end = result.of_trace && result.graph->description.cores.empty();
    const Time cycles =
        has_own_end ? std::ranges::find(result.cores, block, &CoreResult::block)->cycles : result.cycles;
    Time interval = 1;
    for (Series& series : all) {
      series.change(std::max(cycles, series.since), 0, 0);
      interval = std::max(interval, series.interval);
    }
    for (Series& series : all) {
      while (series.interval < interval) series.double_interval();
    }
    for (Time begin = 0; begin < cycles; begin += interval) {
      const Time end = std::min(begin + interval, cycles);
      std::string row = fmt::format("{},{},{}", block, begin, end);
      for (const Series& series : all)
        row += fmt::format(",{:.6g}", series.areas[begin / interval] / static_cast<double>(end - begin));
      out.write(row + "\n");
    }
  }
}

}  // namespace gfsim
