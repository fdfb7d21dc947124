#include "reports/blame.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "reports/alignment.h"
#include "traces/names.h"

namespace gfsim {
namespace {

using ChangeKind = InstructionChange::Kind;

constexpr std::uint32_t no_position = UINT32_MAX;

std::int64_t as_signed(Time cycles) { return static_cast<std::int64_t>(cycles); }

std::string tile_text(const pto::Tile& tile) {
  return fmt::format("{}[{}]", spelling(tile.dtype), fmt::join(tile.shape, "x"));
}

std::string operand_changes(const pto::Operation& before, const pto::Operation& after) {
  std::vector<std::string> parts;
  const auto compare = [&](std::string_view role, auto was, auto now) {
    for (std::size_t i = 0; i < std::max(was.size(), now.size()); ++i) {
      const std::string from = i < was.size() ? tile_text(*was[i]) : "none",
                        to = i < now.size() ? tile_text(*now[i]) : "none";
      if (from != to) parts.push_back(fmt::format("{} {} {} -> {}", role, i, from, to));
    }
  };
  compare("input", before.inputs, after.inputs);
  compare("output", before.outputs, after.outputs);
  return fmt::format("{}", fmt::join(parts, ", "));
}

const RecordedCore& core_of(const RecordedRun& run, std::uint32_t block) {
  static const RecordedCore absent;
  const auto found = std::ranges::lower_bound(run.cores, block, {}, &RecordedCore::block);
  return found != run.cores.end() && found->block == block ? *found : absent;
}

Time cycles_between_executions(const CriticalPath& path) {
  Time cycles = 0;
  for (const PathStep& step : path.steps) cycles += step.executing ? 0 : step.end - step.begin;
  return cycles;
}

// One version of one core, with its instructions' shares of the run's critical path.
struct CoreVersion {
  struct OnPath {
    Time executing = 0, otherwise = 0;
    std::uint32_t follows = no_position;  // the instruction that executes just before it on the path
  };

  CoreVersion(const RecordedRun& run, const CriticalPath& path, std::uint32_t block)
      : core(core_of(run, block)), on_path(core.records.size()), partners(core.records.size(), no_position) {
    if (block != path.block) return;
    std::uint32_t previous = no_position;
    for (const PathStep& step : path.steps) {
      OnPath& share = on_path[step.position];
      (step.executing ? share.executing : share.otherwise) += step.end - step.begin;
      if (step.executing && step.position != previous) share.follows = std::exchange(previous, step.position);
    }
  }

  std::int64_t start_after(std::uint32_t consumer, std::uint32_t producer) const {
    return as_signed(core.executed[consumer][davinci::Stage::start] -
                     core.executed[producer][davinci::Stage::complete]);
  }

  const RecordedCore& core;
  std::vector<OnPath> on_path;
  std::vector<std::uint32_t> partners;  // positions in the other version
};

class Blame {
 public:
  Blame(const RecordedRun& before, const RecordedRun& after, Diff& diff)
      : runs_{&before, &after},
        diff_(diff),
        horizon_(std::min(before.result.config[davinci::Key::rob_entries],
                          after.result.config[davinci::Key::rob_entries])) {
    const Time was = cycles_between_executions(diff.path_before),
               now = cycles_between_executions(diff.path_after);
    extra_overhead_ = {was - std::min(was, now), now - std::min(was, now)};
  }

  void compare_block(std::uint32_t block) {
    CoreVersion was(*runs_[0], diff_.path_before, block), now(*runs_[1], diff_.path_after, block);
    for (const Match match : align(was.core.records, now.core.records)) {
      was.partners[match.before] = match.after;
      now.partners[match.after] = match.before;
    }
    for (std::uint32_t i = 0, j = 0; i < was.partners.size() || j < now.partners.size();) {
      if (i < was.partners.size() && was.partners[i] == no_position)
        add(unpaired(ChangeKind::removed, was, i++), was, now);
      else if (now.partners[j] == no_position)
        add(unpaired(ChangeKind::inserted, now, j++), was, now);
      else if (const std::optional<InstructionChange> change = paired(was, i++, now, j++))
        add(*change, was, now);
      else
        ++diff_.unchanged;
    }
  }

  void finish() {
    diff_.other_cycles = diff_.added_cycles();
    for (const InstructionChange& change : diff_.changes) diff_.other_cycles -= change.path_cycles;
    if (diff_.config.empty() && diff_.other_cycles != 0) discount_slack();
    for (const InstructionChange& change : diff_.changes) add_to_group(change);
    for (auto& [key, group] : groups_)
      (group.path_cycles != 0 ? diff_.critical : diff_.hidden).push_back(std::move(group));
    const auto weight = [](const ChangeGroup& group) {
      return std::tuple(-std::abs(group.path_cycles), -std::abs(group.hidden_cycles), group.first.block,
                        group.first.position, group.kind);
    };
    std::ranges::sort(diff_.critical, {}, weight);
    std::ranges::sort(diff_.hidden, {}, weight);
  }

 private:
  // Its slots in the pipeline count only while its version's path has more such cycles than the other's.
  InstructionChange unpaired(ChangeKind kind, const CoreVersion& version, std::uint32_t position) {
    const bool inserted = kind == ChangeKind::inserted;
    const CoreVersion::OnPath& share = version.on_path[position];
    Time& extra = extra_overhead_[inserted ? 1 : 0];
    const Time overhead = std::min(share.otherwise, extra);
    extra -= overhead;
    const std::int64_t sign = inserted ? 1 : -1;
    InstructionChange change{
        .kind = kind,
        .block = version.core.block,
        .path_cycles = sign * as_signed(share.executing + overhead),
        .hidden_cycles = sign * as_signed(version.core.prices[position] - share.executing)};
    (inserted ? change.after : change.before) = position;
    return change;
  }

  std::optional<InstructionChange> paired(const CoreVersion& was, std::uint32_t i, const CoreVersion& now,
                                          std::uint32_t j) const {
    const pto::Operation *before = was.core.records[i].operation, *after = now.core.records[j].operation;
    const bool reshaped = before != after && shape_signature(*before) != shape_signature(*after);
    const std::int64_t dearer = as_signed(now.core.prices[j] - was.core.prices[i]);
    const std::optional<std::int64_t> gained = cost_of_own_producers(now, j, was),
                                      lost = cost_of_own_producers(was, i, now);
    if (!reshaped && dearer == 0 && !gained && !lost) return std::nullopt;
    const std::int64_t on_path =
        std::clamp(dearer, -as_signed(was.on_path[i].executing), as_signed(now.on_path[j].executing));
    const ChangeKind kind = reshaped      ? ChangeKind::changed
                            : dearer != 0 ? ChangeKind::repriced
                                          : ChangeKind::rewired;
    return InstructionChange{
        kind, now.core.block, i, j, on_path + gained.value_or(0) - lost.value_or(0), dearer - on_path};
  }

  // Empty unless the instruction has producers in `own` that it lacks in `other`. If the path runs from one
  // of them to it, how much later it starts in `own`, measured from that producer.
  std::optional<std::int64_t> cost_of_own_producers(const CoreVersion& own, std::uint32_t position,
                                                    const CoreVersion& other) const {
    const std::uint32_t partner = own.partners[position];
    const std::span<const std::uint32_t> theirs = other.core.producers.of(partner);
    // An instruction that only one version has takes the blame for coming between the two.
    if (std::ranges::any_of(theirs,
                            [&](std::uint32_t producer) { return other.partners[producer] == no_position; }))
      return std::nullopt;
    std::optional<std::int64_t> cost;
    for (const std::uint32_t producer : own.core.producers.of(position)) {
      const std::uint32_t twin = own.partners[producer];
      if (twin == no_position || std::ranges::binary_search(theirs, twin)) continue;
      if (own.on_path[position].follows == producer)
        return std::max<std::int64_t>(own.start_after(position, producer) - other.start_after(partner, twin),
                                      0);
      // Beyond the ROB's size, not all producers are known.
      if (partner - twin < horizon_) cost = 0;
    }
    return cost;
  }

  void add(const InstructionChange& change, const CoreVersion& was, const CoreVersion& now) {
    const bool on_both_paths = change.before && change.after && was.on_path[*change.before].executing > 0 &&
                               now.on_path[*change.after].executing > 0;
    if (change.path_cycles != 0 && !on_both_paths) on_one_path_.push_back(diff_.changes.size());
    diff_.changes.push_back(change);
  }

  // An instruction that joined the path first used up its slack, and one that left it gained some. So where
  // the changes claim more cycles than the run gained or lost, these give the excess back, in proportion.
  void discount_slack() {
    const std::int64_t sign = diff_.other_cycles < 0 ? 1 : -1;
    std::erase_if(on_one_path_, [&](std::size_t i) { return sign * diff_.changes[i].path_cycles < 0; });
    Time claimed = 0;
    for (const std::size_t i : on_one_path_) claimed += std::abs(diff_.changes[i].path_cycles);
    // Their slack cannot explain more than they claim; the schedule itself has changed.
    if (static_cast<Time>(std::abs(diff_.other_cycles)) > claimed) return;
    for (const std::size_t i : on_one_path_) {
      InstructionChange& change = diff_.changes[i];
      const Time claim = std::abs(change.path_cycles), excess = std::abs(diff_.other_cycles);
      const std::int64_t slack =
          sign * as_signed(static_cast<Time>(static_cast<Area>(claim) * excess / claimed));
      claimed -= claim;
      change.path_cycles -= slack;
      diff_.other_cycles += slack;
      if (change.kind != ChangeKind::rewired) change.hidden_cycles += slack;
    }
  }

  void add_to_group(const InstructionChange& change) {
    const RecordedCore &was = core_of(*runs_[0], change.block), &now = core_of(*runs_[1], change.block);
    const pto::Operation* before = change.before ? was.records[*change.before].operation : nullptr;
    const pto::Operation* after = change.after ? now.records[*change.after].operation : nullptr;
    const bool reshaped = change.kind == ChangeKind::changed;
    ChangeGroup& group = groups_[{
        change.kind, (after != nullptr ? after : before)->opcode, reshaped ? shape_signature(*before) : 0,
        reshaped ? shape_signature(*after) : 0, std::clamp<std::int64_t>(change.path_cycles, -1, 1)}];
    if (group.count++ == 0) {
      group.kind = change.kind;
      group.first =
          change.after ? name_instruction(now, *change.after) : name_instruction(was, *change.before);
      if (reshaped) group.detail = operand_changes(*before, *after);
      if (change.kind == ChangeKind::repriced)
        group.detail = fmt::format("price {} -> {}", was.prices[*change.before], now.prices[*change.after]);
    }
    group.path_cycles += change.path_cycles;
    group.hidden_cycles += change.hidden_cycles;
  }

  std::array<const RecordedRun*, 2> runs_;
  Diff& diff_;
  std::uint64_t horizon_;
  std::array<Time, 2> extra_overhead_{};
  std::vector<std::size_t> on_one_path_;  // among diff_.changes
  std::map<std::tuple<ChangeKind, pto::Opcode, std::uint64_t, std::uint64_t, std::int64_t>, ChangeGroup>
      groups_;
};

}  // namespace

void blame_instructions(const RecordedRun& before, const RecordedRun& after, Diff& diff) {
  std::set<std::uint32_t> blocks;
  for (const RecordedRun* run : {&before, &after})
    for (const RecordedCore& core : run->cores) blocks.insert(core.block);
  Blame blame(before, after, diff);
  for (const std::uint32_t block : blocks) blame.compare_block(block);
  blame.finish();
  diff.aligned = true;
}

}  // namespace gfsim
