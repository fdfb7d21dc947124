#include "reports/run/rates.h"

#include <algorithm>

namespace gfsim {
namespace {

std::optional<double> mean_latency_of(const RunResult& result) {
  TerminalTraffic in, out;
  for (const auto& [ends, all] : {std::pair(&result.sources, &in), {&result.sinks, &out}}) {
    for (const TerminalTraffic& end : *ends) {
      all->tokens += end.tokens;
      all->ticks += end.ticks;
    }
  }
  if (in.tokens == 0 || in.tokens != out.tokens || out.ticks < in.ticks) return std::nullopt;
  return static_cast<double>(out.ticks - in.ticks) / static_cast<double>(in.tokens);
}

}  // namespace

Rates::Rates(const RunResult& result) {
  if (result.deadlocked() || result.cycles == 0) return;
  const Description& description = result.graph->description;
  const auto cycles = static_cast<double>(result.cycles);
  microseconds = result.microseconds();
  mean_latency = mean_latency_of(result);
  if (microseconds && result.of_trace) tflops = 2 * result.macs / *microseconds / 1e6;
  if (description.peak_macs_per_cycle > 0 && result.of_trace) {
    const auto copies = static_cast<double>(description.cores.empty() ? result.cores.size() : 1);
    share_of_peak = result.macs / cycles / static_cast<double>(description.peak_macs_per_cycle) / copies;
  }
  const auto add_link = [&](const std::string& name, double bytes, Word peak) {
    Link& link = links.emplace_back(Link{name, bytes, bytes / cycles});
    if (microseconds) link.bytes_per_second = bytes / *microseconds * 1e6;
    if (peak > 0) link.share_of_peak = link.bytes_per_cycle / static_cast<double>(peak);
  };
  if (result.of_trace) add_link("global", result.global_bytes, 0);
  for (const TotalResult& own : result.totals) {
    const auto sum = static_cast<double>(own.sum);
    if (own.total.kind == Description::Total::Kind::bytes)
      add_link(own.total.name, sum, own.total.bytes_per_cycle);
    const auto whole = std::ranges::find_if(
        result.totals, [&](const auto& other) { return other.total.name == own.total.share_of; });
    if (whole != result.totals.end() && whole->sum > 0)
      shares.push_back({own.total.name, sum / static_cast<double>(whole->sum)});
  }
}

}  // namespace gfsim
