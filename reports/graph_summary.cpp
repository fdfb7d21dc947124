#include "reports/graph_summary.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <numeric>

#include "reports/summary.h"

namespace gfsim {
namespace {

const char* status_name(Status status) {
  if (status == Status::finished) return "finished";
  return status == Status::deadlocked ? "deadlock" : "stopped";
}

std::uint64_t total_tokens(const std::vector<TerminalTraffic>& ends) {
  return std::transform_reduce(ends.begin(), ends.end(), std::uint64_t{0}, std::plus(),
                               std::mem_fn(&TerminalTraffic::tokens));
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

nlohmann::ordered_json traffic_list(const std::vector<TerminalTraffic>& ends) {
  auto list = nlohmann::ordered_json::array();
  for (const TerminalTraffic& end : ends) {
    list.push_back({{"name", end.path}, {"tokens", end.tokens}, {"first", nullptr}, {"last", nullptr}});
    if (end.tokens > 0) list.back().update({{"first", end.first}, {"last", end.last}});
  }
  return list;
}

std::span<const Occupancy> gauges_of(const GraphResult& result) {
  return std::span(result.occupancy).first(result.graph->gauges.size());
}

// The fullest few, since a graph can have hundreds.
std::string gauge_table(const GraphResult& result, std::size_t width) {
  constexpr std::size_t shown = 12;
  std::vector<Occupancy> gauges(gauges_of(result).begin(), gauges_of(result).end());
  if (gauges.empty()) return "";
  std::ranges::stable_sort(gauges, std::greater(), [](const Occupancy& gauge) {
    return gauge.mean / static_cast<double>(gauge.capacity);
  });
  std::string text = fmt::format("\n{:<{}}{:>12}{:>12}\n", "gauge", width, "mean", "capacity");
  for (const Occupancy& gauge : std::span(gauges).first(std::min(shown, gauges.size()))) {
    text += fmt::format("{:<{}}{:>12.2f}{:>12}\n", gauge.name, width, gauge.mean, gauge.capacity);
  }
  if (gauges.size() > shown)
    text += fmt::format("and {} more, none fuller; --occupancy-out lists all\n", gauges.size() - shown);
  return text;
}

}  // namespace

std::string summary_text(const GraphResult& result) {
  std::size_t width = std::string_view("source").size();
  for (const TerminalTraffic& end : result.sources) width = std::max(width, end.path.size());
  for (const TerminalTraffic& end : result.sinks) width = std::max(width, end.path.size());
  for (const Occupancy& gauge : gauges_of(result)) width = std::max(width, gauge.name.size());
  return fmt::format("status: {}\ntokens_in: {}\ntokens_out: {}\nsimulated_cycles: {}\n",
                     status_name(result.status), total_tokens(result.sources), total_tokens(result.sinks),
                     result.cycles) +
         traffic_table("source", result.sources, result.cycles, width) +
         traffic_table("sink", result.sinks, result.cycles, width) + gauge_table(result, width);
}

std::string summary_json(const GraphResult& result) {
  nlohmann::ordered_json summary = {{"format", "gfsim-graph-summary"},
                                    {"format_version", summary_format_version},
                                    {"graph", result.graph->name},
                                    {"status", status_name(result.status)},
                                    {"tokens_in", total_tokens(result.sources)},
                                    {"tokens_out", total_tokens(result.sinks)},
                                    {"simulated_cycles", result.cycles},
                                    {"sources", traffic_list(result.sources)},
                                    {"sinks", traffic_list(result.sinks)},
                                    {"gauges", nlohmann::ordered_json::array()},
                                    {"constants", result.graph->constants}};
  for (const Occupancy& gauge : gauges_of(result)) {
    summary["gauges"].push_back(
        {{"name", gauge.name}, {"capacity", gauge.capacity}, {"mean", gauge.mean}, {"tokens", gauge.tokens}});
  }
  if (result.deadlock)
    summary["deadlock"] = {{"waits", result.deadlock->waits}, {"raise", result.deadlock->raise}};
  add_model_identity(summary, *result.graph, result.backend);
  return summary.dump(2) + "\n";
}

}  // namespace gfsim
