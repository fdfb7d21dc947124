// What changed between two runs, and which of the changes cost cycles.
#pragma once

#include <array>
#include <map>
#include <optional>

#include "analysis/diff/run_outline.h"

namespace gfsim::analysis {

struct CountChange {
  std::string name;
  std::uint64_t before = 0, after = 0;
};

// One instruction that differs. Savings are negative.
struct InstructionChange {
  enum class Kind : std::uint8_t {
    inserted,
    removed,
    changed,   // shapes or dtypes
    repriced,  // the same instruction at another price
    rewired    // other producers
  };
  static constexpr std::array<std::string_view, 5> kind_names{"inserted", "removed", "changed", "repriced",
                                                              "rewired"};
  Kind kind{};
  std::uint32_t block = 0;
  std::optional<std::uint32_t> before, after;  // positions in that block
  std::int64_t path_cycles = 0;                // its effect on the critical path
  std::int64_t hidden_cycles = 0;              // engine time that other work covers
  std::int64_t price_change = 0;               // engine time in all
  std::uint32_t group = 0;                     // among those of Diff::critical, and then of Diff::hidden
};

// Like changes to instructions of one opcode, all on the critical path or all off it.
struct ChangeGroup {
  InstructionChange::Kind kind{};
  std::string detail;  // of the first: "input 0 float16[64x64] -> float32[64x64]"
  TokenName first;     // in the second run, unless it was removed
  std::uint64_t count = 0;
  std::int64_t path_cycles = 0, hidden_cycles = 0;
};

struct Diff {
  std::int64_t added_cycles() const { return static_cast<std::int64_t>(after.cycles - before.cycles); }

  std::string verdict;  // one sentence
  RunOutline before, after;
  std::vector<ConfigChange> config;
  std::vector<CountChange> opcodes, causes;  // those that differ, by the size of the difference

  bool simulated = false;  // whether both sides are runs

  // The rest needs the instructions, which summaries and runs on tokens do not hold.
  bool aligned = false;
  bool measured = false;  // whether the changes' cycles were simulated, and not estimated from the two paths
  std::uint64_t unchanged = 0;  // instructions that differ at most in addresses, layouts and scalars
  std::vector<InstructionChange> changes;     // by block, in program order
  std::vector<ChangeGroup> critical, hidden;  // largest first
  std::int64_t other_cycles = 0;              // added_cycles() less the path cycles of `critical`
};

// "3 changed TMATMUL"
std::string group_title(const ChangeGroup& group);
// "+1,024"
std::string signed_count(std::int64_t count);

Diff diff(RunOutline before, RunOutline after);
// Neither run may have deadlocked. Each config key that differs is also simulated alone.
Diff diff(const RecordedRun& before, const RecordedRun& after, const BackendChoice& backend = prebuilt);

}  // namespace gfsim::analysis
