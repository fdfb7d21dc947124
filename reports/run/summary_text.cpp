#include <fmt/format.h>

#include <algorithm>

#include "reports/run/rates.h"
#include "reports/run/summary.h"
#include "support/text.h"

namespace gfsim {
namespace summary_lines {

std::string time_lines(const RunResult& result) {
  if (result.deadlocked()) return "";
  std::string text = fmt::format("simulated_cycles: {}\n", result.cycles);
  const Rates rates(result);
  if (rates.microseconds)
    text += fmt::format("microseconds: {:.3f} (at {} MHz)\n", *rates.microseconds,
                        result.graph->description.clock_mhz);
  if (rates.tflops && result.macs > 0) {
    text += fmt::format("TFLOPS: {:.2f}{}\n", *rates.tflops,
                        rates.share_of_peak
                            ? fmt::format(" ({:.1f}% of the peak at 16 bits)", 100 * *rates.share_of_peak)
                            : "");
  }
  if (rates.mean_latency) text += fmt::format("mean_latency: {:.2f}\n", *rates.mean_latency);
  return text;
}

std::string cores_line(const RunResult& result) {
  if (result.cores.size() < 2 || result.deadlocked()) return "";
  const auto slowest = std::ranges::max_element(result.cores, {}, &CoreResult::cycles);
  if (!slowest->core.empty())
    return fmt::format("blocks: {} (block {} ends last, on {})\n", result.cores.size(), slowest->block,
                       slowest->core);
  const auto ties =
      static_cast<std::uint64_t>(std::ranges::count(result.cores, slowest->cycles, &CoreResult::cycles)) - 1;
  return fmt::format("cores: {} (block {} is the slowest{}; the figures below are over all)\n",
                     result.cores.size(), slowest->block,
                     ties == 0 ? "" : ", tied with " + counted(ties, "other"));
}

// A row for each lane or, if they are many, for each kind.
std::string lane_table(const RunResult& result) {
  constexpr std::size_t most_rows = 24;
  const Outline& outline = *result.outline;
  if (outline.lanes.empty()) return "";
  const bool by_kind = outline.lanes.size() > most_rows;
  const bool has_windows = !by_kind && std::ranges::any_of(outline.lanes, [](const auto& lane) {
    return lane.window.has_value();
  });
  std::size_t width = 9;
  for (const Outline::Lane& lane : outline.lanes)
    width = std::max(width, (by_kind ? lane.kind : lane.name).size());
  std::string text = fmt::format("\n{:<{}}{:>12}{}\n", "engine", width + 1, "utilization",
                                 by_kind       ? "  busiest lane"
                                 : has_windows ? "  mean window occupancy"
                                               : "");
  const auto busy = [&](const Outline::Lane& lane) { return 100 * result.occupancy[lane.gauge].mean; };
  for (const std::string& kind : by_kind ? outline.kinds : std::vector<std::string>()) {
    double most = 0;
    for (const Outline::Lane& lane : outline.lanes) most = std::max(most, lane.kind == kind ? busy(lane) : 0);
    text +=
        fmt::format("{:<{}}{:>11.1f}%{:>13.1f}%\n", kind, width + 1, 100 * result.utilization(kind), most);
  }
  for (const Outline::Lane& lane : by_kind ? std::span<const Outline::Lane>() : outline.lanes) {
    text += fmt::format("{:<{}}{:>11.1f}%", lane.name, width + 1, busy(lane));
    if (lane.window)
      text += fmt::format("  {:.1f} of {}", result.occupancy[*lane.window].mean,
                          result.occupancy[*lane.window].capacity);
    text += '\n';
  }
  return text;
}

std::string spaced(std::string name) {
  std::ranges::replace(name, '_', ' ');
  return printable(name);
}

std::string figure_lines(const RunResult& result) {
  const Rates rates(result);
  std::string text;
  for (const Occupancy& gauge : headline_gauges(result))
    text += fmt::format("mean {} occupancy: {:.1f} of {}\n", gauge.name, gauge.mean, gauge.capacity);
  for (const auto& [name, value] : result.figures)
    text += fmt::format("{}: {}\n", spaced(name), with_commas(value));
  for (const Rates::Share& share : rates.shares)
    text += fmt::format("{}: {:.1f}%\n", spaced(share.name), 100 * share.share);
  for (const Rates::Link& link : rates.links) {
    text += fmt::format(
        "{} traffic: {}{}\n", spaced(link.name),
        link.bytes_per_second ? fmt::format("{:.1f} GB/s", *link.bytes_per_second / 1e9)
                              : fmt::format("{:.1f} bytes a cycle", link.bytes_per_cycle),
        link.share_of_peak ? fmt::format(" ({:.1f}% of its peak)", 100 * *link.share_of_peak) : "");
  }
  constexpr std::size_t most_values = 16;
  for (const TotalResult& own : result.totals) {
    if (own.total.kind != Description::Total::Kind::counts) continue;
    text += fmt::format("tokens by {}:", printable(own.total.name));
    std::size_t shown = 0;
    for (const auto& [value, count] : own.counts) {
      if (shown++ < most_values) text += fmt::format("{} {} with {}", shown == 1 ? "" : ",", count, value);
    }
    text += shown > most_values
                ? fmt::format(", and {} in the JSON summary\n", counted(shown - most_values, "more value"))
                : "\n";
  }
  return text.empty() ? "" : "\n" + text;
}

std::string exceptions_line(const RunResult& result) {
  std::uint64_t count = 0;
  for (const CoreResult& core : result.cores) count += core.exception_count;
  for (const CoreResult& core : result.cores) {
    if (core.exceptions.empty()) continue;
    const InstructionEvent& first = core.exceptions.front();
    return fmt::format("exceptions: {} (the first: block {}, sequence {}, {}, retired in cycle {})\n", count,
                       core.block, first.sequence, pto::name_of(first.opcode), first.cycle);
  }
  return "";
}

std::string traffic_table(std::string_view role, const std::vector<TerminalTraffic>& ends, Time cycles,
                          std::size_t width) {
  if (ends.empty()) return "";
  std::string text = fmt::format("\n{:<{}}{:>12}{:>12}\n", role, width, "tokens", "per cycle");
  for (const TerminalTraffic& end : ends) {
    const double rate = cycles == 0 ? 0 : static_cast<double>(end.tokens) / static_cast<double>(cycles);
    text += fmt::format("{:<{}}{:>12}{:>12.3f}\n", end.path, width, end.tokens, rate);
  }
  return text;
}

// The fullest few, since a graph can have hundreds.
std::string gauge_table(std::vector<Occupancy> gauges, std::size_t width) {
  constexpr std::size_t shown = 12;
  if (gauges.empty()) return "";
  std::ranges::stable_sort(gauges, std::greater(), [](const Occupancy& gauge) {
    return gauge.mean / static_cast<double>(std::max<Word>(gauge.capacity, 1));
  });
  std::string text = fmt::format("\n{:<{}}{:>12}{:>12}\n", "gauge", width, "mean", "capacity");
  for (const Occupancy& gauge : std::span(gauges).first(std::min(shown, gauges.size())))
    text += fmt::format("{:<{}}{:>12.2f}{:>12}\n", gauge.name, width, gauge.mean, gauge.capacity);
  if (gauges.size() > shown)
    text += fmt::format("and {} more, none fuller; --occupancy-out lists all\n", gauges.size() - shown);
  return text;
}

std::string token_tables(const RunResult& result) {
  const auto gauges = std::span(result.occupancy).first(result.graph->gauges.size());
  std::size_t width = std::string_view("source").size();
  for (const TerminalTraffic& end : result.sources) width = std::max(width, end.path.size());
  for (const TerminalTraffic& end : result.sinks) width = std::max(width, end.path.size());
  for (const Occupancy& gauge : gauges) width = std::max(width, gauge.name.size());
  return traffic_table("source", result.sources, result.cycles, width) +
         traffic_table("sink", result.sinks, result.cycles, width) +
         gauge_table({gauges.begin(), gauges.end()}, width);
}

}  // namespace summary_lines

std::vector<Occupancy> headline_gauges(const RunResult& result) {
  std::map<std::string, std::pair<Occupancy, double>> named;
  for (std::size_t gauge = 0; gauge < result.graph->gauges.size(); ++gauge) {
    const auto& headlines = result.graph->description.headline_gauges;
    const auto found = headlines.find(result.graph->gauges[gauge].name);
    if (found == headlines.end()) continue;
    auto& [all, count] = named[found->second];
    all = {found->second, result.occupancy[gauge].capacity, all.mean + result.occupancy[gauge].mean};
    ++count;
  }
  std::vector<Occupancy> gauges;
  for (const auto& [name, sum] : named) gauges.emplace_back(sum.first).mean /= sum.second;
  return gauges;
}

std::string headline_text(const RunResult& result) {
  std::string text;
  if (!result.of_trace || result.deadlocked())
    text = fmt::format("status: {}\n", result.status == Status::finished ? "finished"
                                       : result.deadlocked()             ? "deadlock"
                                                                         : "stopped");
  if (result.of_trace) text += fmt::format("records: {}\n", result.records);
  for (const auto& [name, ends] : {std::pair("tokens_in", &result.sources), {"tokens_out", &result.sinks}}) {
    std::uint64_t tokens = 0;
    for (const TerminalTraffic& end : *ends) tokens += end.tokens;
    if (!result.of_trace) text += fmt::format("{}: {}\n", name, tokens);
  }
  text += summary_lines::time_lines(result);
  for (const std::string& warning : result.warnings()) text += "warning: " + printable(warning) + "\n";
  return text;
}

std::string summary_text(const RunResult& result) {
  using namespace summary_lines;
  return headline_text(result) + cores_line(result) +
         (result.of_trace ? lane_table(result) : token_tables(result)) + figure_lines(result) +
         exceptions_line(result);
}

std::string deadlock_text(const RunResult& result) {
  constexpr std::size_t most_named = 32;
  if (!result.deadlock) return "";
  std::string text = result.deadlock->text();
  std::size_t stuck = 0;
  for (const CoreResult& core : result.cores) {
    if (!core.deadlock || ++stuck > most_named) continue;
    text += fmt::format("block {}{} is stuck from cycle {}", core.block,
                        core.core.empty() ? "" : " on " + core.core, core.deadlock->time);
    if (core.stuck) {
      text += fmt::format(" at sequence {} ({}{})", core.stuck->sequence, pto::name_of(core.stuck->opcode),
                          core.stuck->line == 0 ? "" : fmt::format(", line {}", core.stuck->line));
    }
    text += fmt::format(", with {} of {} instructions retired\n", core.retired, core.records);
  }
  if (stuck > most_named)
    text += fmt::format("and {} more blocks, which --summary-out lists\n", stuck - most_named);
  return text;
}

}  // namespace gfsim
