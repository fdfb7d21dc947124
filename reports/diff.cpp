#include "reports/diff.h"

#include <fmt/format.h>

#include <algorithm>

#include "reports/blame.h"
#include "reports/diff_report.h"
#include "support/parallel.h"
#include "support/text.h"

namespace gfsim {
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
NamedCycles join_engine_causes(NamedCycles causes) {
  for (std::size_t i = 0; i < pto::opcodes.size(); ++i) {
    const std::string_view name = pto::opcodes[i].name;
    const pto::EngineKind engine = pto::opcodes[i].engine;
    for (const Cause::Kind kind : {Cause::Kind::execution, Cause::Kind::engine_wait})
      if (const auto cause = causes.extract(Cause{kind, engine, static_cast<pto::Opcode>(i)}.name()))
        causes[fmt::format("{} {}", name_of(engine), name)] += cause.mapped();
  }
  return causes;
}

// The five widths are one change if they all went with `width`; if not, `width` itself is none.
void fold_widths(std::vector<ConfigChange>& changes) {
  const auto width =
      std::ranges::find(changes, davinci::spec_of(davinci::Key::width).name, &ConfigChange::key);
  if (width == changes.end()) return;
  const auto follows = [folded = *width](const ConfigChange& change) {
    return change.key != folded.key && change.key.starts_with("frontend_width.") &&
           change.before == folded.before && change.after == folded.after;
  };
  if (std::ranges::count_if(changes, follows) == std::ssize(davinci::width_keys))
    std::erase_if(changes, follows);
  else
    changes.erase(width);
}

void simulate_keys_alone(const RecordedRun& before, const davinci::Config& after,
                         const BackendChoice& backend, std::vector<ConfigChange>& changes) {
  parallel_for(changes.size(), [&](std::size_t i) {
    const davinci::Key key = davinci::find_key(changes[i].key).key;
    davinci::Config config = before.result.config;
    if (key == davinci::Key::width)
      for (const davinci::Key width : davinci::width_keys) config.set(width, after[width]);
    config.set(key, after[key]);
    const auto horizon = static_cast<std::uint32_t>(config[davinci::Key::rob_entries]);
    std::optional<davinci::Program> other;
    if (config.semantics() != before.program.semantics || horizon > before.program.horizon)
      other = davinci::decode(*before.trace, config.semantics(), horizon);
    const davinci::RunResult result =
        davinci::run(config, other ? *other : before.program, {.backend = backend});
    if (result.deadlocked() == nullptr) changes[i].cycles_alone = result.cycles;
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
    if (!follows_config || diff.config.empty())
      consider(group.path_cycles, group_title(group) + " on the critical path");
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
                     percent_change(diff.before.cycles, diff.after.cycles),
                     reason.empty() ? "" : "; the largest share is ", reason);
}

}  // namespace

RunOutline outline_of(const RecordedRun& run, const CriticalPath& path) {
  const davinci::RunResult& result = run.result;
  RunOutline outline{.cycles = result.cycles, .records = result.records};
  for (std::size_t i = 0; i < pto::opcodes.size(); ++i)
    if (result.opcode_counts[i] > 0)
      outline.opcode_counts.emplace(pto::opcodes[i].name, result.opcode_counts[i]);
  for (const davinci::KeySpec& spec : davinci::key_specs())
    outline.config.emplace(spec.name, spec.text(result.config[spec.key]));
  for (const auto& [cause, cycles] : path.causes) outline.causes[cause.name()] = cycles;
  return outline;
}

Diff diff(RunOutline before, RunOutline after) {
  Diff result{.before = std::move(before), .after = std::move(after)};
  for (const auto& [key, value] : result.before.config)
    if (const auto other = result.after.config.find(key);
        other != result.after.config.end() && other->second != value)
      result.config.push_back({key, value, other->second});
  fold_widths(result.config);
  result.opcodes = count_changes(result.before.opcode_counts, result.after.opcode_counts);
  if (!result.before.causes.empty() && !result.after.causes.empty())
    result.causes =
        count_changes(join_engine_causes(result.before.causes), join_engine_causes(result.after.causes));
  result.verdict = diff_verdict(result);
  return result;
}

Diff diff(const RecordedRun& before, const RecordedRun& after, const BackendChoice& backend) {
  std::array<CriticalPath, 2> paths;
  parallel_for(2, [&](std::size_t side) { paths[side] = critical_path(side == 0 ? before : after); });
  Diff result = diff(outline_of(before, paths[0]), outline_of(after, paths[1]));
  result.path_before = std::move(paths[0]);
  result.path_after = std::move(paths[1]);
  blame_instructions(before, after, result);
  if (result.config.size() == 1 && before.trace == after.trace)
    result.config[0].cycles_alone = after.result.cycles;
  else
    simulate_keys_alone(before, after.result.config, backend, result.config);
  result.verdict = diff_verdict(result);
  return result;
}

}  // namespace gfsim
