#include "reports/html/meters.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <numeric>
#include <utility>

#include "support/text.h"

namespace gfsim {
namespace {

constexpr std::size_t most_levels = 8192, level_bins_in_all = 100'000, most_buckets = 65, link_bins = 128;
// Machines after the first so many are followed in fewer bins.
constexpr std::size_t finely_metered = 64, coarse_bins = 32;
constexpr std::size_t bytes_for_single_cores = 600'000;

std::size_t level_count(const Graph& graph) { return graph.gauges.size() + graph.queues.size(); }

std::size_t level_bins(const Graph& graph) {
  return std::clamp<std::size_t>(level_bins_in_all / level_count(graph), 8, 256);
}

std::uint64_t capacity_of(const Graph& graph, std::size_t level) {
  return level < graph.gauges.size() ? graph.gauges[level].capacity
                                     : graph.queues[level - graph.gauges.size()].shape.depth;
}

std::uint64_t hundredths(double value) {
  return static_cast<std::uint64_t>(std::min(std::round(100 * value), 0x1p53));
}

bool is_link(const Description::Total& total) { return total.kind == Description::Total::Kind::bytes; }

}  // namespace

void Meters::Level::raise_peak(std::uint64_t level) {
  for (; level >> bucket_shift_ >= most_buckets; ++bucket_shift_) {
    for (std::size_t i = 1; i < histogram_.size(); ++i) histogram_[i / 2] += std::exchange(histogram_[i], 0);
  }
  peak_ = level;
  histogram_.resize((level >> bucket_shift_) + 1);
}

void Meters::Level::held_in_new_bin(Time begin, Time end, std::uint64_t level) {
  flush(begin);
  over_time_.add(begin, end, static_cast<double>(level));
  bin_end_ = over_time_.end_of_bin_with(end - 1);
}

void Meters::Level::flush(Time end) {
  over_time_.reach(end);
  if (area_ > 0) over_time_.add(end - 1, end, static_cast<double>(std::exchange(area_, 0)));
}

void Meters::Level::add(const Level& other) {
  if (other.peak_ > peak_) raise_peak(other.peak_);
  for (std::size_t i = 0; i < other.histogram_.size(); ++i)
    histogram_[i << other.bucket_shift_ >> bucket_shift_] += other.histogram_[i];
  cycles_full_ += other.cycles_full_;
  over_time_.add(other.over_time_);
}

void Meters::Level::pack(Packer& out, const TimeBins& running) const {
  out.numbers(peak_, cycles_full_, std::uint64_t{1} << bucket_shift_, histogram_.size());
  for (const Time cycles : histogram_) out.numbers(cycles);
  double area = 0, cycles = 0;
  for (std::size_t bin = 0; bin < running.size(); ++bin) {
    out.numbers(running[bin] > 0 ? hundredths(over_time_[bin] / running[bin]) : 0);
    area += over_time_[bin];
    cycles += running[bin];
  }
  out.numbers(hundredths(10'000 * area / std::max(1.0, cycles)));
}

void Meters::observe(std::uint32_t number, Machine& machine) {
  const Graph& graph = machine.graph();
  Observed& observed = machines_[number];
  observed.bins =
      machines_.size() <= finely_metered ? level_bins(graph) : std::min(coarse_bins, level_bins(graph));
  for (std::size_t i = 0; level_count(graph) <= most_levels && i < level_count(graph); ++i)
    observed.levels.emplace_back(cycles_, Level(cycles_.begin, observed.bins, capacity_of(graph, i)))
        .attach(machine, i);
  for (const Description::Total& total : graph.description.totals) {
    if (!is_link(total)) continue;
    TimeBins& bytes = observed.links.emplace_back(cycles_.begin, link_bins);
    for (const std::string& name : total.queues) {
      const std::size_t queue = graph.find_queue(name);
      machine.watch(queue, Transfer::push,
                    [&bytes, cycles = cycles_, field = Field(graph.layout_of(queue).at(total.field))](
                        Time now, const Word* token) {
                      if (cycles.contains(now))
                        bytes.add(now, now + 1, static_cast<double>(field.get(token)));
                    });
    }
  }
}

nlohmann::ordered_json Meters::levels(const analysis::RecordedRun& run, std::span<const SelectedCore> cores,
                                      Omissions& omissions) {
  const Graph& graph = *run.result.graph;
  if (level_count(graph) > most_levels) {
    omissions.push_back(
        fmt::format("has no charts of queues, since the graph has over {}; --occupancy-out lists them",
                    with_commas(most_levels)));
    return nullptr;
  }
  nlohmann::ordered_json data = {{"names", run.outline().labels}, {"cores", nlohmann::ordered_json::array()}};
  std::vector<Level> sums;
  for (std::size_t i = 0; i < level_count(graph); ++i) {
    data["capacities"].push_back(capacity_of(graph, i));
    sums.emplace_back(cycles_.begin, level_bins(graph), capacity_of(graph, i));
  }
  TimeBins all_running(cycles_.begin, level_bins(graph));
  const std::vector<std::span<const SelectedCore>> machines = by_machine(cores);
  std::size_t bytes = 0;
  for (const std::span<const SelectedCore> of_machine : machines) {
    Observed& observed = machines_.at(of_machine[0].machine);
    const Time end = std::clamp(of_machine[0].cycles, cycles_.begin, cycles_.end);
    TimeBins running(cycles_.begin, observed.bins);
    running.add(cycles_.begin, end);
    all_running.add(cycles_.begin, end);
    // Tokens may still drain after a core's last cycle, and all its levels need the same bins.
    Time drained = end;
    for (const LevelSpans<Level>& level : observed.levels) drained = std::max(drained, level.passed());
    running.reach(drained);
    all_running.reach(drained);
    const bool is_listed = machines.size() > 1 && bytes < bytes_for_single_cores;
    Packer own;
    own.numbers(running.width(), running.size());
    for (std::size_t i = 0; i < sums.size(); ++i) {
      observed.levels[i].pass(drained);
      Level& level = observed.levels[i].consumer();
      level.flush(drained);
      sums[i].add(level);
      if (is_listed) level.pack(own, running);
    }
    if (!is_listed) continue;
    std::string packed = own.finish();
    bytes += packed.size();
    data["cores"].push_back({{"name", of_machine[0].core.name}, {"packed", std::move(packed)}});
  }
  if (machines.size() > 1 && data["cores"].size() < machines.size())
    omissions.push_back(fmt::format("charts the queues of {} of {} one by one; --block N shows any other",
                                    data["cores"].size(), counted(machines.size(), "core")));
  Packer all;
  all.numbers(all_running.width(), all_running.size());
  for (const Level& sum : sums) sum.pack(all, all_running);
  data["all"] = all.finish();
  return data;
}

nlohmann::ordered_json Meters::traffic(const Graph& graph, Time end) {
  nlohmann::ordered_json links = nlohmann::ordered_json::array();
  for (const Description::Total& total : graph.description.totals) {
    if (!is_link(total)) continue;
    TimeBins sum(cycles_.begin, link_bins);
    sum.reach(end);
    for (const auto& [number, observed] : machines_) sum.add(observed.links[links.size()]);
    std::vector<double> bytes(sum.size());
    for (std::size_t bin = 0; bin < bytes.size(); ++bin) bytes[bin] = std::round(sum[bin]);
    links.push_back({{"name", total.name},
                     {"peak", total.bytes_per_cycle * machines_.size()},
                     {"binCycles", sum.width()},
                     {"bytes", bytes}});
  }
  return links;
}

}  // namespace gfsim
