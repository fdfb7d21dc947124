#include "sweep/simulator.h"

#include <fmt/format.h>

#include <cmath>

#include "backends/run/run.h"
#include "sim/graph_json.h"
#include "sim/model.h"
#include "support/error.h"
#include "support/resources.h"
#include "support/sha256.h"
#include "support/text.h"
#include "support/threads/parallel.h"

namespace gfsim::sweep {
namespace {

std::string deadlock_reason(const RunResult& result) {
  const auto stuck =
      std::ranges::find_if(result.cores, [](const CoreResult& core) { return core.deadlock.has_value(); });
  const Deadlock& deadlock = stuck == result.cores.end() ? *result.deadlock : *stuck->deadlock;
  std::string reason = stuck == result.cores.end() ? "" : fmt::format("block {} ", stuck->block);
  reason += fmt::format("at cycle {}", deadlock.time);
  if (!deadlock.waits.empty()) reason += ": " + deadlock.waits.front();
  if (!deadlock.raise.empty()) reason += "; raise " + deadlock.raise;
  return printable(reason);
}

Outcome outcome_of(const RunResult& result, const std::vector<std::string>& lane_kinds) {
  if (result.deadlocked()) return {.status = Outcome::Status::deadlock, .reason = deadlock_reason(result)};
  if (result.status != Status::finished)
    return {.status = Outcome::Status::unfinished, .reason = "it was still running at --max-cycles"};
  Outcome outcome{.status = Outcome::Status::ok, .cycles = result.cycles};
  for (const std::string& kind : lane_kinds) {
    const double share = std::ranges::count(result.outline->kinds, kind) > 0 ? result.utilization(kind) : 0;
    outcome.utilization.push_back(std::nearbyint(share * 1e6) / 1e6);
  }
  return outcome;
}

std::string describe_points(const Study& study) {
  std::string text = fmt::format("{}\n{}\n", version(), study.base.model().name);
  for (const Setting& setting : study.base.settings()) text += setting.key + "=" + setting.text + "\n";
  for (const Axis& axis : study.space.axes()) text += axis.text() + "\n";
  const Sample sample = study.space.sample();
  return text + fmt::format("{} {} {}\n", sample.points, sample.seed, sample.adaptive);
}

}  // namespace

Simulator::Simulator(Study study, std::vector<Input> inputs, unsigned threads, Time until)
    : study_(std::move(study)),
      inputs_(std::move(inputs)),
      until_(until),
      max_launched_(2 * std::size_t{threads} + 2) {
  elaborate_extremes();
  if (std::ranges::none_of(study_.space.axes(), &Axis::is_argument)) workloads_.resize(inputs_.size());
  std::vector<std::string> digests(inputs_.size());
  parallel_for(
      inputs_.size(),
      [&](std::size_t trace) {
        digests[trace] = inputs_[trace].digest();
        open_early(trace);
      },
      threads);
  Sha256 hash;
  hash.update(describe_points(study_)).update(std::to_string(until_));
  // The fingerprints cover each block's version and the price formulas.
  for (const FrozenGraph& graph : extremes_) hash.update(fingerprint(*graph));
  for (const std::string& digest : digests) hash.update(digest + "\n");
  identity_ = hash.finish();
}

void Simulator::elaborate_extremes() {
  for (const Config& config : study_.extremes()) {
    try {
      extremes_.push_back(config.elaborate());
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the rows of such a point give the reason
    }
  }
  if (extremes_.empty()) extremes_.push_back(study_.base.elaborate());
  for (const FrozenGraph& graph : extremes_) {
    const Outline outline(*graph);
    for (const std::string& kind : outline.kinds) {
      if (std::ranges::count(study_.lane_kinds, kind) == 0) study_.lane_kinds.push_back(kind);
    }
  }
}

// A bad input ends the sweep before it starts. A program may refuse some arguments, but not both extremes.
void Simulator::open_early(std::size_t trace) {
  if (!workloads_.empty()) {
    workloads_[trace] = launched(trace, {});
    workloads_[trace].get();
    return;
  }
  Point first, last;
  for (const Axis& axis : study_.space.axes()) {
    first.push_back(axis[0]);
    last.push_back(axis[axis.size() - 1]);
  }
  try {
    launched(trace, study_.arguments(first)).get();
  } catch (const Error&) {
    launched(trace, study_.arguments(last)).get();
  }
}

std::shared_future<Workload> Simulator::launched(std::size_t trace, const Arguments& arguments) const {
  const std::lock_guard lock(mutex_);
  for (const Launched& kept : launched_) {
    if (kept.trace == trace && kept.arguments == arguments) return kept.workload;
  }
  if (launched_.size() == max_launched_) launched_.pop_front();
  const auto open = [this, trace, arguments] { return inputs_[trace].open(arguments, extremes_); };
  return launched_.emplace_back(Launched{trace, arguments, std::async(std::launch::deferred, open)}).workload;
}

Simulator::Row Simulator::simulate(std::size_t trace, const Point& point,
                                   const BackendChoice& backend) const {
  bool in_backend = false;  // a missing compiler, say, is no fault of the point
  const auto choose = [&](const FrozenGraph& graph) {
    in_backend = true;
    Backend chosen = backend(graph);
    in_backend = false;
    return chosen;
  };
  try {
    const Config config = study_.config(point);
    const auto workload = workloads_.empty() ? launched(trace, study_.arguments(point)) : workloads_[trace];
    RunResult result = gfsim::run(config, workload.get(), {.backend = choose, .until = until_});
    std::erase_if(result.caveats, [](const Caveat& caveat) { return caveat.text.empty(); });
    // With no folder, so that a shard on another host says the same.
    const std::string& name = workload.get().name;
    for (Caveat& caveat : result.caveats) {
      if (caveat.text.starts_with(name)) caveat.text.erase(0, name.rfind('/') + 1);
    }
    return {outcome_of(result, study_.lane_kinds), std::move(result.caveats), std::move(result.notes)};
  } catch (const Error& error) {
    if (in_backend) throw;
    return {{.status = Outcome::Status::invalid, .reason = printable(error.what())}};
  }
}

}  // namespace gfsim::sweep
