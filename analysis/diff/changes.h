// How two versions of a trace differ, instruction by instruction.
#pragma once

#include "analysis/diff/diff.h"
#include "analysis/diff/subsequence.h"

namespace gfsim::analysis {

// One block in both runs. A run that lacks it has an empty core.
struct AlignedBlock {
  std::uint32_t block = 0;
  std::array<const RecordedCore*, 2> cores{};
  std::array<std::uint32_t, 2> places{};  // in RecordedRun::cores; `no_position` if it lacks the block
  // For each of a side's positions, the one in the other; `no_position` if there is none.
  std::array<std::vector<std::uint32_t>, 2> partners = {};
  // Every instruction of either side, in program order, with `no_position` for a side that lacks it.
  std::vector<Match> slots = {};
};

// In the order of the blocks.
std::vector<AlignedBlock> align_blocks(const RecordedRun& before, const RecordedRun& after);

// Lists the changes in `diff`, each with what the two critical paths suggest that it costs.
void estimate_changes(const RecordedRun& before, const RecordedRun& after,
                      std::span<const AlignedBlock> blocks, Diff& diff);

// If the changes are few, replaces their estimates with what each adds when they are made one after another.
void measure_changes(const RecordedRun& before, const RecordedRun& after,
                     std::span<const AlignedBlock> blocks, const BackendChoice& backend, Diff& diff);

// Fills in `critical`, `hidden` and `other_cycles`.
void group_changes(const RecordedRun& before, const RecordedRun& after, std::span<const AlignedBlock> blocks,
                   Diff& diff);

}  // namespace gfsim::analysis
