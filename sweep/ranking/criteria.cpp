#include "sweep/ranking/criteria.h"

#include <fmt/format.h>

#include <cmath>

#include "support/error.h"
#include "support/nearest.h"
#include "support/parse.h"
#include "support/text.h"

namespace gfsim::sweep {
namespace {

// By the name as it was given, or else by its last part.
std::size_t trace_called(std::string_view name, const std::vector<std::string>& traces) {
  std::vector<std::string_view> names(traces.begin(), traces.end());
  const auto leaf = [](std::string_view path) { return path.substr(path.rfind('/') + 1); };
  auto found = std::ranges::find(names, name);
  if (found == names.end() && std::ranges::count(names, leaf(name), leaf) == 1)
    found = std::ranges::find(names, leaf(name), leaf);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  throw Error(fmt::format("'{}' is not one of the sweep's traces{}", printable(std::string(name)),
                          printable(suggestion(name, names))));
}

}  // namespace

double cycle_ratio(Time cycles, Time best) {
  return static_cast<double>(std::max<Time>(cycles, 1)) / static_cast<double>(std::max<Time>(best, 1));
}

Margin::Margin(std::string_view percentage) {
  constexpr double max_percent = 1e6;
  const std::string_view text = trimmed(percentage);
  const bool marked = text.ends_with('%');
  double percent = 0;
  if (!parse_number(trimmed(text.substr(0, text.size() - (marked ? 1 : 0))), percent) ||
      !(percent >= 0 && percent <= max_percent)) {
    throw Error(fmt::format("a margin is a percentage from 0 up, such as 3%, not '{}'", text));
  }
  if (!marked && percent > 0 && percent < 1) {
    throw Error(fmt::format("{0} could mean {0}% or {1:g}%; write it with its % sign", text, 100 * percent));
  }
  parts_ = static_cast<std::uint64_t>(std::llround(percent * (whole / 100.0)));
}

bool Margin::admits(std::span<const Outcome> by_trace, std::span<const Time> best) const {
  return std::ranges::equal(by_trace, best, [&](const Outcome& outcome, Time fewest) {
    return outcome.ok() && Area{outcome.cycles - fewest} * whole <= Area{fewest} * parts_;
  });
}

void Criteria::set_weight(std::string_view assignment, const std::vector<std::string>& traces) {
  const std::size_t equals = assignment.rfind('=');
  if (equals == std::string_view::npos)
    throw Error(
        fmt::format("'{}' is not TRACE=WEIGHT, as in gemm.pto=3", printable(std::string(assignment))));
  const std::string_view name = trimmed(assignment.substr(0, equals));
  weights.resize(traces.size(), 1);
  weights[trace_called(name, traces)] = parse_amount(assignment.substr(equals + 1), "a weight");
}

double Criteria::mean_log(std::span<const double> by_trace) const {
  double logs = 0, total = 0;
  for (std::size_t trace = 0; trace < by_trace.size(); ++trace) {
    logs += weight(trace) * std::log(by_trace[trace]);
    total += weight(trace);
  }
  return logs / total;
}

std::vector<std::string> Criteria::check(const Study& study) const {
  if ((within || budget) && costs.empty()) {
    throw Error(fmt::format("{}, so it needs costs: give --costs FILE or --cost KEY=4.5",
                            within ? "--within names the cheapest point" : "--budget limits a point's cost"));
  }
  if (!weights.empty() && std::ranges::max(weights) == 0) throw Error("every trace has a weight of 0");
  std::vector<std::string> notes = costs.notes();
  if (costs.empty()) return notes;
  const Config largest = study.extremes().front();
  Config cheapest = largest;
  for (const Axis& axis : study.space.axes()) {
    const Axis values = axis.accepted();
    if (values.size() < 2) continue;
    Config smaller = largest;
    values.apply(values[0], smaller);
    values.apply(values[0], cheapest);
    if (axis.is_hardware() && costs.of(smaller) == costs.of(largest))
      notes.push_back(fmt::format("{} is varied but has no cost, so it counts as free", axis.key()));
  }
  if (!affords(costs.of(cheapest))) {
    throw Error(fmt::format("no point is within the budget of {}: the cheapest costs {}", *budget,
                            costs.of(cheapest)));
  }
  return notes;
}

}  // namespace gfsim::sweep
