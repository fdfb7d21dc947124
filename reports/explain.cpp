#include "reports/explain.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "support/parallel.h"
#include "support/text.h"

namespace gfsim {
namespace {

constexpr std::size_t heaviest_kept = 10;

// Rounded down, so that 100% means all.
unsigned whole_percent(Time part, Time total) {
  return total == 0 ? 0 : static_cast<unsigned>(static_cast<Area>(part) * 100 / total);
}

std::string near_bound(const Bounds& bounds, Time cycles) {
  const unsigned share = whole_percent(bounds.best(), cycles);
  if (bounds.best() == bounds.engine)
    return fmt::format("{}-bound: {}% busy", name_of(bounds.busiest_engine), share);
  if (bounds.best() == bounds.front_end) return fmt::format("front-end-bound: its slots are {}% used", share);
  return fmt::format("dependency-bound: one chain of dependent instructions takes {}% of the run", share);
}

// The cause that says most about the path, over all opcodes.
CauseCycles main_cause(const Explanation& run) {
  std::map<Cause, Time> totals;
  for (const auto& [cause, cycles] : run.path.causes)
    totals[{cause.kind, cause.kind == Cause::Kind::execution ? pto::EngineKind{} : cause.engine}] += cycles;
  // Every path has executions. Beyond what the data flow demands, some limit put them in series, so a wait
  // of a fifth of the run says more.
  const auto weight = [&](const auto& total) {
    if (total.first.kind != Cause::Kind::execution) return total.second;
    return std::min(total.second / 2, std::max(run.bounds.data_flow, run.cycles / 5));
  };
  const auto largest = std::ranges::max_element(totals, {}, weight);
  return largest == totals.end() ? CauseCycles{} : CauseCycles{largest->first, largest->second};
}

std::string far_from_bound(const CauseCycles& main, Time cycles) {
  const auto say = [&](std::string_view limit, std::string_view what) {
    return fmt::format("{}-bound: {} {}% of the critical path", limit, what,
                       whole_percent(main.cycles, cycles));
  };
  const std::string_view engine = name_of(main.cause.engine);
  switch (main.cause.kind) {
    case Cause::Kind::execution:
      return say("latency", "instructions that run one after another take");
    case Cause::Kind::engine_wait:
      return say(engine, fmt::format("waiting for a {} engine takes", engine));
    case Cause::Kind::window_full:
      return say("window", fmt::format("a full {} window holds up", engine));
    case Cause::Kind::rob_full:
      return say("ROB", "a full ROB holds up");
    case Cause::Kind::tags_exhausted:
      return say("tag", "an empty tag pool holds up");
    case Cause::Kind::front_end:
      return say("front-end", "its width takes");
    case Cause::Kind::completion_bus:
      return say("completion", "broadcasting one result a cycle takes");
    case Cause::Kind::issue_time:
      return say("arrival", "waiting for the trace's issue_time takes");
    default:
      return say("latency", "the pipeline's fixed latency takes");
  }
}

std::string verdict_on(const Explanation& run) {
  constexpr unsigned near_percent = 75;
  const CauseCycles main = main_cause(run);
  // The data-flow bound includes issue times, which are no dependencies.
  const bool near = whole_percent(run.bounds.best(), run.cycles) >= near_percent &&
                    main.cause.kind != Cause::Kind::issue_time;
  return fmt::format("{}, and no schedule beats {}",
                     near ? near_bound(run.bounds, run.cycles) : far_from_bound(main, run.cycles),
                     counted(run.bounds.best(), "cycle"));
}

std::vector<HeavyInstruction> heaviest_instructions(const RecordedCore& core,
                                                    const std::vector<Time>& cycles) {
  std::vector<std::uint32_t> on_path;
  for (std::uint32_t i = 0; i < cycles.size(); ++i)
    if (cycles[i] > 0) on_path.push_back(i);
  std::vector<std::uint32_t> first(std::min(on_path.size(), heaviest_kept));
  std::partial_sort_copy(
      on_path.begin(), on_path.end(), first.begin(), first.end(),
      [&](std::uint32_t a, std::uint32_t b) { return std::pair(cycles[b], a) < std::pair(cycles[a], b); });
  std::vector<HeavyInstruction> heaviest(first.size());
  std::ranges::transform(first, heaviest.begin(), [&](std::uint32_t i) {
    return HeavyInstruction{name_instruction(core, i), cycles[i]};
  });
  return heaviest;
}

std::vector<HeavyLine> heaviest_lines(const RecordedCore& core, const std::vector<Time>& cycles) {
  std::map<std::pair<std::string_view, std::uint64_t>, HeavyLine> by_source;
  for (std::uint32_t i = 0; i < cycles.size(); ++i) {
    const pto::Annotations* notes = core.records[i].annotations;
    if (cycles[i] == 0 || notes == nullptr || notes->source_file.empty()) continue;
    HeavyLine& line = by_source[{notes->source_file, notes->source_line}];
    if (line.instructions++ == 0) line.source = name_instruction(core, i).source;
    line.cycles += cycles[i];
  }
  std::vector<HeavyLine> lines(by_source.size());
  std::ranges::transform(by_source, lines.begin(), [](const auto& entry) { return entry.second; });
  std::ranges::stable_sort(lines, std::greater(), &HeavyLine::cycles);
  lines.resize(std::min(lines.size(), heaviest_kept));
  return lines;
}

}  // namespace

Explanation explain(const RecordedRun& run) {
  Explanation result{.cycles = run.result.cycles};
  parallel_for(2, [&](std::size_t job) {
    if (job == 0) result.path = critical_path(run);
    if (job == 1) result.bounds = lower_bounds(run);
  });
  if (!run.cores.empty()) {
    const std::vector<Time> cycles = path_cycles_by_position(run, result.path);
    result.heaviest = heaviest_instructions(run.cores[result.path.core], cycles);
    result.heaviest_lines = heaviest_lines(run.cores[result.path.core], cycles);
  }
  result.verdict = verdict_on(result);
  return result;
}

void add_what_ifs(Explanation& explanation, const RecordedRun& run, const BackendChoice& backend, bool all) {
  constexpr std::uint64_t long_trace = 100'000;
  const Bounds& bounds = explanation.bounds;
  explanation.what_ifs = propose_what_ifs(run);
  if (!all && run.result.records >= long_trace && whole_percent(bounds.engine, explanation.cycles) >= 99)
    explanation.what_ifs_left_out = std::erase_if(explanation.what_ifs, [&](const WhatIf& what_if) {
      return what_if.speeds_up != bounds.busiest_engine;
    });
  simulate_what_ifs(run, explanation.what_ifs, backend);
}

}  // namespace gfsim
