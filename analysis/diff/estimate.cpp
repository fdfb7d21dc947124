// Reads what each change costs off the two critical paths.
#include <algorithm>
#include <utility>

#include "analysis/diff/alignment.h"
#include "analysis/diff/changes.h"
#include "traces/feed/packer.h"

namespace gfsim::analysis {
namespace {

using ChangeKind = InstructionChange::Kind;

std::int64_t as_signed(Time cycles) { return static_cast<std::int64_t>(cycles); }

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

  CoreVersion(const CriticalPath& path, const AlignedBlock& block, std::size_t side)
      : core(*block.cores[side]),
        partners(block.partners[side]),
        on_path(partners.size()),
        served(partners.size()) {
    std::uint32_t previous = no_position;
    for (const PathStep& step : path.steps) {
      if (step.core != block.places[side] || step.position >= on_path.size()) continue;
      OnPath& share = on_path[step.position];
      (step.executing ? share.executing : share.otherwise) += step.end - step.begin;
      if (step.executing && step.position != previous) share.follows = std::exchange(previous, step.position);
    }
    for (const Service& service : core.services) {
      auto& [start, end] = served[service.position];
      if (end == 0) start = service.start;
      end = std::max(end, service.end);
    }
  }

  std::int64_t start_after(std::uint32_t consumer, std::uint32_t producer) const {
    return as_signed(served[consumer].first - served[producer].second);
  }

  const RecordedCore& core;
  const std::vector<std::uint32_t>& partners;  // positions in the other version
  std::vector<OnPath> on_path;
  std::vector<std::pair<Time, Time>> served;  // from its first start to its last end
};

class Estimator {
 public:
  Estimator(const RecordedRun& before, const RecordedRun& after, Diff& diff)
      : runs_{&before, &after},
        diff_(diff),
        horizon_(std::min(pto::FlowRequest(*before.result.graph).horizon,
                          pto::FlowRequest(*after.result.graph).horizon)) {
    const Time was = cycles_between_executions(before.path), now = cycles_between_executions(after.path);
    extra_overhead_ = {was - std::min(was, now), now - std::min(was, now)};
  }

  void compare(const AlignedBlock& block) {
    const CoreVersion was(runs_[0]->path, block, 0), now(runs_[1]->path, block, 1);
    for (const auto [i, j] : block.slots) {
      if (j == no_position)
        add(unpaired(ChangeKind::removed, was, i), was, now);
      else if (i == no_position)
        add(unpaired(ChangeKind::inserted, now, j), was, now);
      else if (const std::optional<InstructionChange> change = paired(was, i, now, j))
        add(*change, was, now);
      else
        ++diff_.unchanged;
    }
  }

  void finish() {
    diff_.other_cycles = diff_.added_cycles();
    for (const InstructionChange& change : diff_.changes) diff_.other_cycles -= change.path_cycles;
    if (diff_.config.empty() && diff_.other_cycles != 0) discount_slack();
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
        .hidden_cycles = sign * as_signed(version.core.prices[position] - share.executing),
        .price_change = sign * as_signed(version.core.prices[position])};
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
        kind,  now.core.block, i, j, on_path + gained.value_or(0) - lost.value_or(0), dearer - on_path,
        dearer};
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
      // Beyond the horizon, not all producers are known.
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

  std::array<const RecordedRun*, 2> runs_;
  Diff& diff_;
  std::uint64_t horizon_;
  std::array<Time, 2> extra_overhead_{};
  std::vector<std::size_t> on_one_path_;  // among diff_.changes
};

}  // namespace

void estimate_changes(const RecordedRun& before, const RecordedRun& after,
                      std::span<const AlignedBlock> blocks, Diff& diff) {
  Estimator estimator(before, after, diff);
  for (const AlignedBlock& block : blocks) estimator.compare(block);
  estimator.finish();
}

}  // namespace gfsim::analysis
