#include "analysis/verdict.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"

namespace gfsim::analysis {
namespace {

using enum Cause::Kind;

// With one decimal, as everywhere else.
std::string percent(Time part, Time total) {
  const auto tenths = static_cast<std::uint64_t>((Area{part} * 1000 + total / 2) / total);
  return fmt::format("{}.{}", tenths / 10, tenths % 10);
}

std::string near_bound(const Bounds& bounds, Time cycles) {
  const std::string share = percent(bounds.best(), cycles);
  if (bounds.best() == bounds.engine) return fmt::format("{}-bound: {}% busy", bounds.busiest_kind, share);
  if (bounds.best() == bounds.front_end) return fmt::format("front-end-bound: its slots are {}% used", share);
  return fmt::format("dependency-bound: one chain of dependent instructions takes {}% of the run", share);
}

// The cause that says most about the path, over all opcodes.
CauseCycles main_cause(const CriticalPath& path, const Bounds& bounds, Time cycles) {
  std::map<std::string, CauseCycles> totals;
  for (const auto& [cause, own] : path.causes) {
    const std::string name = cause.kind == execution   ? "execution"
                             : cause.kind == lane_busy ? "waiting for a " + cause.lane_kind + " engine"
                                                       : cause.name;
    totals.try_emplace(name, CauseCycles{{cause.kind, name, cause.lane_kind}}).first->second.cycles += own;
  }
  // Every path has executions. Beyond what the data flow demands, some limit put them in series, so a wait
  // of a tenth of the run says more.
  const auto weight = [&](const auto& total) {
    if (total.second.cause.kind != execution) return total.second.cycles;
    return std::min(total.second.cycles / 2, std::max(bounds.data_flow, cycles / 10));
  };
  const auto largest = std::ranges::max_element(totals, {}, weight);
  return largest == totals.end() ? CauseCycles{} : largest->second;
}

std::string far_from_bounds(const CauseCycles& main, const Bounds& bounds, Time cycles) {
  const std::string share = fmt::format("{}% of the critical path", percent(main.cycles, cycles));
  const Cause& cause = main.cause;
  if (cause.kind == imbalance)
    return fmt::format("limited by lane imbalance: work waits for one {} lane beside an idle one for {}",
                       cause.lane_kind, share);
  if (cause.kind != execution && cause.kind != lane_busy)
    return fmt::format("limited by \"{}\": it takes {}", cause.name, share);
  const std::string busiest = bounds.busiest_kind.empty()
                                  ? ""
                                  : fmt::format("the busiest engine ({}) is {}% busy, and ",
                                                bounds.busiest_kind, percent(bounds.engine, cycles));
  return fmt::format("limited by too little overlap: {}{} takes {}", busiest,
                     cause.kind == execution ? "work in series" : cause.name, share);
}

// The data-flow bound includes issue times, which are no dependencies.
bool is_near_bound(const CauseCycles& main, const Bounds& bounds, Time cycles) {
  constexpr unsigned near_percent = 75;
  return whole_percent(bounds.best(), cycles) >= near_percent && main.cause.kind != not_before;
}

}  // namespace

unsigned whole_percent(Time part, Time total) {
  return total == 0 ? 0 : static_cast<unsigned>(static_cast<Area>(part) * 100 / total);
}

std::string verdict_on(const RecordedRun& run, const Bounds& bounds) {
  const Time cycles = run.result.cycles;
  if (cycles == 0) return "nothing ran";
  const CauseCycles main = main_cause(run.path, bounds, cycles);
  const bool near = is_near_bound(main, bounds, cycles);
  return fmt::format("{}, and no schedule beats {}",
                     near ? near_bound(bounds, cycles) : far_from_bounds(main, bounds, cycles),
                     counted(bounds.best(), "cycle"));
}

Bottleneck bottleneck_of(const RecordedRun& run, const Bounds& bounds) {
  const CauseCycles main = main_cause(run.path, bounds, run.result.cycles);
  if (!is_near_bound(main, bounds, run.result.cycles))
    return {main.cause.kind == execution ? "work in series" : main.cause.name, main.cycles};
  if (bounds.best() == bounds.engine) return {"the " + bounds.busiest_kind + " lanes", bounds.engine, true};
  return {bounds.best() == bounds.front_end ? "the front end" : "a chain of dependencies", bounds.best(),
          true};
}

}  // namespace gfsim::analysis
