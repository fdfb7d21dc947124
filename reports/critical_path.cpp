#include "reports/critical_path.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <stdexcept>

#include "reports/pipeline_events.h"

namespace gfsim {
namespace {

// Goes from the last retirement back to cycle 0, always through the condition that was met last. That
// leads through whatever held a resource, so the waits for resources are kept beside the walk, and claim
// the cycles that it crosses while they last.
class PathWalk {
 public:
  PathWalk(const RecordedCore& core, const davinci::Config& config) : core_(core), events_(core, config) {}

  std::vector<PathStep> walk() && {
    Event event{Move::retire, static_cast<std::uint32_t>(core_.executed.size() - 1)};
    steps_.reserve(2 * core_.executed.size());  // mostly enough, and what stays unused is never touched
    now_ = events_.time_of(event) + 1;
    go_back_to(now_ - 1, event.position, {});
    while (now_ > 0) event = pass_gate(event);
    std::ranges::reverse(steps_);
    return std::move(steps_);
  }

 private:
  using Move = PipelineEvents::Move;
  using Event = PipelineEvents::Event;
  using enum Cause::Kind;
  struct Wait {
    Cause cause;
    Time since;
  };

  Event pass_gate(Event event) {
    const PipelineEvents::Gate gate = events_.gate_of(event);
    if (gate.opens > now_ || (gate.opens < now_ && event.move != Move::dispatch))
      throw std::logic_error(
          fmt::format("the timestamps of block {}, position {} break the pipeline's rules in cycle {}",
                      core_.block, event.position, now_));
    // What is left of a dispatch stall: the turn went to another lane, which was full.
    go_back_to(gate.opens, event.position, cause_of(window_full, event.position));

    const Cause cause = cause_of(gate.kind, gate.after.position);
    if (gate.kind == engine_wait) add_wait(cause, gate.others_open);
    if (gate.kind == window_full || gate.kind == rob_full || gate.kind == tags_exhausted)
      add_wait(cause, now_ - cycles_lost(now_ - gate.others_open));
    if (gate.kind == execution) executed_.push_back(event.position);
    go_back_to(events_.time_of(gate.after), gate.kind == engine_wait ? gate.after.position : event.position,
               cause);
    return gate.after;
  }

  Cause cause_of(Cause::Kind kind, std::uint32_t position) const {
    const pto::Opcode opcode = core_.executed[position].opcode;
    if (kind == execution || kind == engine_wait) return {kind, pto::engine_of(opcode), opcode};
    return kind == window_full ? Cause{kind, pto::engine_of(opcode)} : Cause{kind};
  }

  // A stall that ends now cost no more than the next instructions on the path could have started sooner.
  Time cycles_lost(Time stall) const {
    constexpr std::size_t look_ahead = 64;
    for (std::size_t i = 1; i <= std::min(executed_.size(), look_ahead); ++i) {
      const std::uint32_t position = executed_[executed_.size() - i];
      const Time start = events_.time_of({Move::start, position});
      if (start - now_ >= stall) break;
      stall = std::min(stall, start - events_.earliest_start(position, now_));
    }
    return stall;
  }

  // A wait that is later on the path has the first claim.
  void add_wait(const Cause& cause, Time since) {
    if (since < (waits_.empty() ? now_ : waits_.back().since)) waits_.push_back({cause, since});
  }

  void go_back_to(Time cycle, std::uint32_t position, const Cause& own) {
    while (now_ > cycle) {
      PathStep step{cycle, now_, position, own, own.kind == execution};
      if (!waits_.empty()) {
        step.begin = std::max(cycle, waits_.front().since);
        if (waits_.front().cause.kind != engine_wait)
          step.cause = waits_.front().cause;
        else if (step.executing)
          step.cause = cause_of(engine_wait, position);
        if (step.begin == waits_.front().since) waits_.pop_front();
      }
      add_step(step);
      now_ = step.begin;
    }
  }

  void add_step(const PathStep& step) {
    PathStep* next = steps_.empty() ? nullptr : &steps_.back();
    if (next != nullptr && next->position == step.position && next->cause == step.cause &&
        next->executing == step.executing)
      next->begin = step.begin;
    else
      steps_.push_back(step);
  }

  const RecordedCore& core_;
  PipelineEvents events_;
  Time now_ = 0;
  std::deque<Wait> waits_;               // each began before the one ahead of it, and all before now
  std::vector<std::uint32_t> executed_;  // on the path so far
  std::vector<PathStep> steps_;
};

}  // namespace

std::string Cause::name() const {
  switch (kind) {
    case Kind::execution:
      return fmt::format("execution: {} {}", name_of(engine), name_of(opcode));
    case Kind::engine_wait:
      return fmt::format("waiting for engine: {}, busy with {}", name_of(engine), name_of(opcode));
    case Kind::window_full:
      return fmt::format("window full: {}", name_of(engine));
    case Kind::rob_full:
      return "ROB full";
    case Kind::tags_exhausted:
      return "tag pool empty";
    case Kind::front_end:
      return "front-end width";
    case Kind::completion_bus:
      return "completion bus";
    case Kind::issue_time:
      return "issue_time in the trace";
    default:
      return "pipeline latency";
  }
}

CriticalPath critical_path(const RecordedRun& run) {
  if (run.result.deadlocked() != nullptr)
    throw std::invalid_argument("a deadlocked run has no critical path");
  if (run.cores.empty()) return {};
  const auto slowest = std::ranges::max_element(run.result.cores, {}, &davinci::CoreResult::cycles);
  CriticalPath path{static_cast<std::size_t>(slowest - run.result.cores.begin()), slowest->block};
  path.steps = PathWalk(run.cores[path.core], run.result.config).walk();
  std::map<Cause, Time> totals;
  for (const PathStep& step : path.steps) totals[step.cause] += step.end - step.begin;
  for (const auto& [cause, cycles] : totals) path.causes.push_back({cause, cycles});
  std::ranges::stable_sort(path.causes, std::greater(), &CauseCycles::cycles);
  return path;
}

std::vector<Time> path_cycles_by_position(const RecordedRun& run, const CriticalPath& path) {
  std::vector<Time> cycles(run.cores.empty() ? 0 : run.cores[path.core].records.size());
  for (const PathStep& step : path.steps) cycles[step.position] += step.end - step.begin;
  return cycles;
}

}  // namespace gfsim
