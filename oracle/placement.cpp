#include "oracle/placement.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace gfsim::oracle {
namespace {

using davinci::Stage;

auto program_order(const Observation* row) {
  const davinci::Executed& at = row->instruction;
  return std::tuple(at.sequence, at[Stage::alloc], at[Stage::rename], at[Stage::dispatch], at[Stage::retire]);
}

// Continues program_order. A core completes or starts one instruction a cycle in each lane, so only rows
// of different lanes can tie on every stage.
auto likeness(const Observation* row, const Observations& columns) {
  const davinci::Executed& at = row->instruction;
  return std::tuple(program_order(row), at.stamps, columns.has_opcodes ? at.opcode : pto::Opcode{},
                    columns.has_engines ? row->engine : pto::EngineKind{}, columns.has_lanes ? at.lane : 0);
}

template <class T, class Key>
void sort_by(std::vector<T>& items, Key key) {
  if (!std::ranges::is_sorted(items, {}, key)) std::ranges::stable_sort(items, {}, key);
}

void place_core(const std::vector<pto::Record>& records, PlacedRows& rows, const Observations& seen,
                const PlacedRows* guide, PlacedRows& placed, std::vector<const Observation*>& surplus) {
  std::vector<std::uint32_t> positions(records.size());
  std::iota(positions.begin(), positions.end(), 0);
  if (guide != nullptr && std::ranges::count(*guide, nullptr) == 0) {
    sort_by(positions, [&](std::uint32_t position) { return likeness((*guide)[position], seen); });
    sort_by(rows, [&](const Observation* row) { return likeness(row, seen); });
  } else {
    sort_by(positions, [&](std::uint32_t position) { return records[position].sequence; });
    sort_by(rows, program_order);
  }
  placed.resize(records.size());
  auto position = positions.begin();
  for (const Observation* row : rows) {
    const std::uint64_t sequence = row->instruction.sequence;
    while (position != positions.end() && records[*position].sequence < sequence) ++position;
    if (position != positions.end() && records[*position].sequence == sequence)
      placed[*position++] = row;
    else
      surplus.push_back(row);
  }
}

}  // namespace

Placement place(const pto::Trace& trace, const Observations& seen, const Placement* guide) {
  Placement placement;
  std::map<std::uint32_t, PlacedRows> rows;
  PlacedRows* of_block = nullptr;
  for (const Observation& row : seen.rows) {
    if (of_block == nullptr || of_block->back()->block != row.block)
      of_block = trace.blocks.contains(row.block) ? &rows[row.block] : &placement.surplus;
    of_block->push_back(&row);
  }
  for (const auto& [block, records] : trace.blocks)
    place_core(records, rows[block], seen, guide != nullptr ? &guide->cores.at(block) : nullptr,
               placement.cores[block], placement.surplus);
  return placement;
}

}  // namespace gfsim::oracle
