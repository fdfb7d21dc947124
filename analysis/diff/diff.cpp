#include "analysis/diff/diff.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/change_text.h"
#include "analysis/diff/changes.h"
#include "sim/model.h"
#include "support/error.h"
#include "support/text.h"
#include "support/threads/parallel.h"

namespace gfsim::analysis {
namespace {

using NamedCycles = std::map<std::string, std::uint64_t>;

std::vector<CountChange> count_changes(const NamedCycles& before, const NamedCycles& after) {
  std::map<std::string, CountChange> all;
  for (const auto& [name, count] : before) all[name].before = count;
  for (const auto& [name, count] : after) all[name].after = count;
  std::vector<CountChange> changes;
  for (const auto& [name, change] : all)
    if (change.before != change.after) changes.push_back({name, change.before, change.after});
  std::ranges::stable_sort(changes, std::greater(), [](const CountChange& change) {
    return std::max(change.before, change.after) - std::min(change.before, change.after);
  });
  return changes;
}

// Whether the next instruction wanted the result of an execution or its engine flips with small shifts in
// timing, so a diff takes the two together.
NamedCycles join_engine_causes(const NamedCycles& causes) {
  NamedCycles joined;
  for (const auto& [cause, cycles] : causes) {
    std::string name = cause;
    for (const std::string_view phrase : {"execution: ", "waiting for engine: ", ", busy with"}) {
      if (const std::size_t at = name.find(phrase); at != name.npos) name.erase(at, phrase.size());
    }
    joined[name] += cycles;
  }
  return joined;
}

void simulate_keys_alone(const RecordedRun& before, const Config& after, const BackendChoice& backend,
                         std::vector<ConfigChange>& changes) {
  parallel_for(changes.size(), [&](std::size_t i) {
    try {
      Config config = before.config();
      if (changes[i].key == model_key)
        config = after;
      else
        config.set_text(changes[i].key, changes[i].after);
      for (const std::string& key : changes[i].followers) config.set_text(key, after.text(key));
      const RunResult result = run(config, before.workload, {.backend = backend});
      if (result.status == Status::finished) changes[i].cycles_alone = result.cycles;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is valid only with another change
    }
  });
}

// What accounts for most of the difference, or nothing if that is not known.
std::string main_reason(const Diff& diff) {
  const std::int64_t sign = diff.added_cycles() > 0 ? 1 : -1;
  std::int64_t largest = 0;
  std::string reason;
  const auto consider = [&](std::int64_t cycles, const std::string& what) {
    if (sign * cycles <= largest) return;
    largest = sign * cycles;
    reason = fmt::format("{} ({})", what, signed_count(cycles));
  };
  for (const ConfigChange& change : diff.config)
    if (change.cycles_alone)
      consider(static_cast<std::int64_t>(*change.cycles_alone - diff.before.cycles),
               fmt::format("{} {} -> {}", change.key, change.before, change.after));
  for (const ChangeGroup& group : diff.critical) {
    const bool follows_config =
        group.kind == InstructionChange::Kind::repriced || group.kind == InstructionChange::Kind::rewired;
    const std::string where = group.first.source.empty() ? "" : " at " + printable(group.first.source);
    if (!follows_config || diff.config.empty())
      consider(group.path_cycles, group_title(group) + where + " on the critical path");
  }
  if (!reason.empty() && 4 * largest >= sign * diff.added_cycles()) return reason;
  for (const CountChange& cause : diff.causes)
    consider(static_cast<std::int64_t>(cause.after - cause.before),
             printable(cause.name) + " on the critical path");
  return reason;
}

std::string diff_verdict(const Diff& diff) {
  const std::int64_t added = diff.added_cycles();
  if (added == 0) return fmt::format("no change: both take {}", counted(diff.after.cycles, "cycle"));
  const std::string reason = main_reason(diff);
  return fmt::format("{} by {} ({}){}{}", added > 0 ? "slower" : "faster", counted(std::abs(added), "cycle"),
                     change_text(diff.before.cycles, diff.after.cycles),
                     reason.empty() ? "" : "; the largest share is ", reason);
}

}  // namespace

std::string group_title(const ChangeGroup& group) {
  return fmt::format("{} {} {}", with_commas(group.count),
                     InstructionChange::kind_names[static_cast<std::size_t>(group.kind)], group.first.what);
}

std::string signed_count(std::int64_t count) {
  return (count > 0 ? "+" : count < 0 ? "-" : "") + with_commas(std::abs(count));
}

Diff diff(RunOutline before, RunOutline after) {
  Diff result{.before = std::move(before), .after = std::move(after)};
  result.config = config_changes(result.before, result.after);
  result.opcodes = count_changes(result.before.opcode_counts, result.after.opcode_counts);
  if (!result.before.causes.empty() && !result.after.causes.empty())
    result.causes =
        count_changes(join_engine_causes(result.before.causes), join_engine_causes(result.after.causes));
  result.verdict = diff_verdict(result);
  return result;
}

Diff diff(const RecordedRun& before, const RecordedRun& after, const BackendChoice& backend) {
  Diff result = diff(outline_of(before), outline_of(after));
  result.simulated = true;
  result.aligned = before.result.of_trace && after.result.of_trace;
  if (result.aligned) {
    const std::vector<AlignedBlock> blocks = align_blocks(before, after);
    estimate_changes(before, after, blocks, result);
    measure_changes(before, after, blocks, backend, result);
    group_changes(before, after, blocks, result);
  }
  if (result.config.size() == 1 && result.aligned && before.workload.trace == after.workload.trace)
    result.config[0].cycles_alone = after.result.cycles;
  else
    simulate_keys_alone(before, after.config(), backend, result.config);
  result.verdict = diff_verdict(result);
  return result;
}

}  // namespace gfsim::analysis
