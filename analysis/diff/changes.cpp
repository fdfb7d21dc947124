#include "analysis/diff/changes.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/diff/alignment.h"
#include "traces/names.h"

namespace gfsim::analysis {
namespace {

std::string operand_text(const pto::Tile& tile) {
  return fmt::format("{}[{}]", spelling(tile.dtype), fmt::join(tile.shape, "x"));
}

std::string operand_changes(const pto::Operation& before, const pto::Operation& after) {
  std::vector<std::string> parts;
  const auto compare = [&](std::string_view role, auto was, auto now) {
    for (std::size_t i = 0; i < std::max(was.size(), now.size()); ++i) {
      const std::string from = i < was.size() ? operand_text(*was[i]) : "none",
                        to = i < now.size() ? operand_text(*now[i]) : "none";
      if (from != to) parts.push_back(fmt::format("{} {} {} -> {}", role, i, from, to));
    }
  };
  compare("input", before.inputs, after.inputs);
  compare("output", before.outputs, after.outputs);
  return fmt::format("{}", fmt::join(parts, ", "));
}

void pair_instructions(AlignedBlock& block) {
  for (std::size_t side = 0; side < 2; ++side)
    block.partners[side].assign(block.cores[side]->records.size(), no_position);
  Match next;
  const auto add_unpaired = [&](std::size_t before_end, std::size_t after_end) {
    while (next.before < before_end) block.slots.push_back({next.before++, no_position});
    while (next.after < after_end) block.slots.push_back({no_position, next.after++});
  };
  for (const Match match : align(block.cores[0]->records, block.cores[1]->records)) {
    add_unpaired(match.before, match.after);
    block.slots.push_back({next.before++, next.after++});
    block.partners[0][match.before] = match.after;
    block.partners[1][match.after] = match.before;
  }
  add_unpaired(block.partners[0].size(), block.partners[1].size());
}

}  // namespace

std::vector<AlignedBlock> align_blocks(const RecordedRun& before, const RecordedRun& after) {
  static const RecordedCore absent;
  std::map<std::uint32_t, AlignedBlock> by_block;
  for (std::size_t side = 0; side < 2; ++side) {
    for (std::uint32_t place = 0; const RecordedCore& core : (side == 0 ? before : after).cores) {
      AlignedBlock& block =
          by_block
              .emplace(core.block, AlignedBlock{core.block, {&absent, &absent}, {no_position, no_position}})
              .first->second;
      block.cores[side] = &core;
      block.places[side] = place++;
    }
  }
  std::vector<AlignedBlock> blocks;
  for (auto& [number, block] : by_block) pair_instructions(blocks.emplace_back(std::move(block)));
  return blocks;
}

void group_changes(const RecordedRun& before, const RecordedRun& after, std::span<const AlignedBlock> blocks,
                   Diff& diff) {
  using Kind = InstructionChange::Kind;
  // With the lines of its source, so that each line is named.
  using Likeness =
      std::tuple<Kind, pto::Opcode, std::uint64_t, std::uint64_t, std::int64_t, std::uint64_t, std::uint64_t>;
  std::map<Likeness, std::uint32_t> numbers;
  std::vector<ChangeGroup> groups;
  diff.other_cycles = diff.added_cycles();
  for (InstructionChange& change : diff.changes) {
    const AlignedBlock& block = *std::ranges::lower_bound(blocks, change.block, {}, &AlignedBlock::block);
    const RecordedCore &was = *block.cores[0], &now = *block.cores[1];
    const pto::Record& record = change.after ? now.records[*change.after] : was.records[*change.before];
    const pto::Operation* earlier =
        change.kind == Kind::changed ? was.records[*change.before].operation : nullptr;
    const Likeness likeness{change.kind,
                            record.operation->opcode,
                            earlier != nullptr ? shape_signature(*earlier) : 0,
                            earlier != nullptr ? shape_signature(*record.operation) : 0,
                            std::clamp<std::int64_t>(change.path_cycles, -1, 1),
                            record.program_line,
                            record.annotations != nullptr ? record.annotations->source_line : 0};
    change.group = numbers.emplace(likeness, groups.size()).first->second;
    if (change.group == groups.size()) {
      groups.push_back({change.kind, "",
                        change.after ? name_token(after, block.places[1], *change.after)
                                     : name_token(before, block.places[0], *change.before)});
      if (earlier != nullptr) groups.back().detail = operand_changes(*earlier, *record.operation);
      if (change.kind == Kind::repriced)
        groups.back().detail =
            fmt::format("price {} -> {}", was.prices[*change.before], now.prices[*change.after]);
    }
    ChangeGroup& group = groups[change.group];
    ++group.count;
    group.path_cycles += change.path_cycles;
    group.hidden_cycles += change.hidden_cycles;
    diff.other_cycles -= change.path_cycles;
  }

  std::vector<std::uint32_t> order(groups.size()), rank(groups.size());
  for (std::uint32_t number = 0; number < order.size(); ++number) order[number] = number;
  std::ranges::stable_sort(order, {}, [&](std::uint32_t number) {
    return std::pair(-std::abs(groups[number].path_cycles), -std::abs(groups[number].hidden_cycles));
  });
  for (std::uint32_t place = 0; const std::uint32_t number : order) {
    rank[number] = place++;
    (groups[number].path_cycles != 0 ? diff.critical : diff.hidden).push_back(std::move(groups[number]));
  }
  for (InstructionChange& change : diff.changes) change.group = rank[change.group];
}

}  // namespace gfsim::analysis
