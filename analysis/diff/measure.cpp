// Simulates the traces that lie between two versions, each with one more change made.
#include <algorithm>
#include <deque>
#include <utility>

#include "analysis/diff/alignment.h"
#include "analysis/diff/changes.h"
#include "support/error.h"
#include "support/threads/parallel.h"

namespace gfsim::analysis {
namespace {

constexpr std::uint64_t always_measured = 4, max_measured = 64, max_measured_records = 3'000'000;

// The steps from the first version to the second. Each insertion, removal or change of shape is one. All
// other differences, as of addresses, are one step together, since a buffer that moves has to move for all
// its users.
class Steps {
 public:
  Steps(std::span<const AlignedBlock> blocks, const std::vector<InstructionChange>& changes)
      : blocks_(blocks) {
    std::uint64_t pairs = 0, moved = 0;
    for (const AlignedBlock& block : blocks) {
      for (const Match slot : block.slots) {
        if (slot.before == no_position || slot.after == no_position) continue;
        ++pairs;
        moved += same_addresses(*block.cores[0]->records[slot.before].operation,
                                *block.cores[1]->records[slot.after].operation)
                     ? 0
                     : 1;
      }
      for (std::size_t side = 0; side < 2; ++side)
        step_at_[side].emplace_back(block.partners[side].size(), no_position);
    }
    // An instruction that replaces another comes in before that one goes, so that the chain stays whole. But
    // between two address spaces, an instruction makes sense only among those of its own.
    const bool one_space = moved <= max_measured || 4 * moved <= pairs;
    using enum InstructionChange::Kind;
    add_steps(changes, one_space ? inserted : removed);
    add_steps(changes, changed);
    shared_step = count++;
    add_steps(changes, one_space ? removed : inserted);
    for (std::size_t index = 0; index < blocks.size(); ++index) place_pairs(index, one_space);
  }

  std::uint32_t step_of(const InstructionChange& change) const {
    const std::size_t index = index_of(change.block);
    return change.after ? step_at_[1][index][*change.after] : step_at_[0][index][*change.before];
  }

  // It points into the records of both runs.
  std::shared_ptr<const pto::Trace> trace_after(std::uint32_t steps, const pto::Trace& second) const {
    auto trace = std::make_shared<pto::Trace>(second);
    trace->blocks.clear();
    for (std::size_t index = 0; index < blocks_.size(); ++index) add_block(index, steps, *trace);
    return trace;
  }

  std::uint32_t count = 0, shared_step = 0;

 private:
  std::size_t index_of(std::uint32_t block) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(blocks_, block, {}, &AlignedBlock::block) -
                                    blocks_.begin());
  }

  void add_steps(const std::vector<InstructionChange>& changes, InstructionChange::Kind kind) {
    for (const InstructionChange& change : changes) {
      if (change.kind != kind) continue;
      const std::size_t index = index_of(change.block);
      const auto& cores = blocks_[index].cores;
      if (change.before && change.after &&
          !same_addresses(*cores[0]->records[*change.before].operation,
                          *cores[1]->records[*change.after].operation)) {
        continue;
      }
      (change.after ? step_at_[1][index][*change.after] : step_at_[0][index][*change.before]) = count++;
    }
  }

  // An instruction that reads from one that comes or goes changes in the same step.
  void place_pairs(std::size_t index, bool one_space) {
    const AlignedBlock& block = blocks_[index];
    for (const Match slot : block.slots) {
      if (slot.before == no_position || slot.after == no_position) continue;
      std::uint32_t& step = step_at_[1][index][slot.after];
      if (step != no_position) continue;
      step = shared_step;
      for (std::size_t side = 0; side < 2 && one_space; ++side) {
        for (const std::uint32_t producer :
             block.cores[side]->producers.of(side == 0 ? slot.before : slot.after)) {
          if (block.partners[side][producer] == no_position) step = step_at_[side][index][producer];
        }
      }
    }
  }

  struct OwnAnnotations {
    pto::Annotations annotations;
    std::vector<std::uint64_t> distances;
  };

  void add_block(std::size_t index, std::uint32_t steps, pto::Trace& trace) const {
    const AlignedBlock& block = blocks_[index];
    const auto storage = std::make_shared<std::deque<OwnAnnotations>>();
    std::vector<pto::Record> records;
    std::array<std::vector<std::uint32_t>, 2> placed;  // where each side's instructions went
    for (const Match slot : block.slots) {
      const std::array positions{slot.before, slot.after};
      const std::uint32_t step =
          slot.after != no_position ? step_at_[1][index][slot.after] : step_at_[0][index][slot.before];
      const std::size_t side = step < steps ? 1 : 0;
      const bool is_there = positions[side] != no_position;
      for (std::size_t each = 0; each < 2; ++each) {
        if (positions[each] != no_position)
          placed[each].push_back(is_there ? static_cast<std::uint32_t>(records.size()) : no_position);
      }
      if (!is_there) continue;
      pto::Record record = block.cores[side]->records[positions[side]];
      record.sequence = records.size();
      if (record.annotations != nullptr && !record.annotations->dependencies.empty()) {
        OwnAnnotations& own = storage->emplace_back(OwnAnnotations{*record.annotations, {}});
        for (const std::uint64_t distance : record.annotations->dependencies) {
          const std::uint32_t producer = placed[side][positions[side] - distance];
          if (producer != no_position) own.distances.push_back(records.size() - producer);
        }
        own.annotations.dependencies = own.distances;
        record.annotations = &own.annotations;
      }
      records.push_back(record);
    }
    trace.storage.push_back(storage);
    if (!records.empty()) trace.blocks[block.block] = std::move(records);
  }

  std::span<const AlignedBlock> blocks_;
  std::array<std::vector<std::vector<std::uint32_t>>, 2>
      step_at_;  // by side, block and position; a pair's is on side 1
};

// Empty if it does not finish, as when a wait has come and its signal has not.
std::optional<Time> cycles_of(const Config& config, std::shared_ptr<const pto::Trace> trace,
                              const BackendChoice& backend) try {
  const RunResult result = run(config, Workload::of_trace(std::move(trace)), {.backend = backend});
  return result.deadlocked() ? std::nullopt : std::optional(result.cycles);
} catch (const Error&) {
  return std::nullopt;
}

// Shares a step's cycles among its changes. What they were not expected to cost goes to the first.
void settle(std::span<InstructionChange* const> changes, std::int64_t cycles) {
  for (InstructionChange* change : changes.subspan(1)) cycles -= change->path_cycles;
  InstructionChange& first = *changes.front();
  const std::int64_t dearer = first.price_change;
  first.path_cycles = cycles;
  first.hidden_cycles =
      dearer - std::clamp(cycles, std::min<std::int64_t>(dearer, 0), std::max<std::int64_t>(dearer, 0));
}

}  // namespace

void measure_changes(const RecordedRun& before, const RecordedRun& after,
                     std::span<const AlignedBlock> blocks, const BackendChoice& backend, Diff& diff) {
  using enum InstructionChange::Kind;
  const bool same_machine = diff.before.fingerprint == diff.after.fingerprint && diff.config.empty();
  // On another machine, prices and producers may differ though the instruction does not.
  const auto is_in_place = [](const InstructionChange& change) {
    return change.kind == repriced || change.kind == rewired;
  };
  const auto is_edit = [&](const InstructionChange& change) { return same_machine || !is_in_place(change); };
  if (std::ranges::none_of(diff.changes, is_edit)) return;
  const Steps steps(blocks, diff.changes);
  const std::uint64_t affordable = max_measured_records / std::max<std::uint64_t>(after.result.records, 1);
  if (steps.count - 1 > std::clamp(affordable, always_measured, max_measured)) return;

  std::vector<std::optional<Time>> cycles(steps.count + 1);
  parallel_for(steps.count, [&](std::size_t made) {
    cycles[made] =
        made == 0 && same_machine
            ? before.result.cycles
            : cycles_of(after.config(),
                        steps.trace_after(static_cast<std::uint32_t>(made), *after.workload.trace), backend);
  });
  cycles.back() = after.result.cycles;
  if (!cycles.front()) return;

  std::vector<std::vector<InstructionChange*>> by_step(steps.count);
  for (InstructionChange& change : diff.changes) {
    if (is_edit(change)) by_step[steps.step_of(change)].push_back(&change);
  }
  Time reached = *cycles.front();
  for (std::size_t step = 0; step < steps.count; ++step) {
    const Time next = cycles[step + 1].value_or(reached);
    const auto added = static_cast<std::int64_t>(next - std::exchange(reached, next));
    std::ranges::stable_sort(by_step[step], {}, [](const InstructionChange* change) {
      return std::pair(change->kind, -std::abs(change->path_cycles));
    });
    if (by_step[step].empty()) continue;
    for (InstructionChange* change : by_step[step]) {
      // Then it only follows from another change, whose cycles include its own.
      if (is_in_place(*change) && (added == 0 || step != steps.shared_step)) settle({&change, 1}, 0);
    }
    settle(by_step[step], added);
  }
  diff.measured = true;
}

}  // namespace gfsim::analysis
