#include "oracle/placement.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace gfsim::oracle {
namespace {

// The first and the last stage lead, since a core mostly passes them in program order.
auto likeness(const Observation* row, const Subject& subject, const Observations& columns) {
  return std::tuple(row->sequence, row->stamps[0], row->stamps[subject.last_stage()], row->stamps,
                    columns.has_opcodes ? row->opcode : pto::Opcode{}, columns.has_engines ? row->kind : 0,
                    columns.has_lanes ? row->lane : 0);
}

template <class T, class Key>
void sort_by(std::vector<T>& items, Key key) {
  if (!std::ranges::is_sorted(items, {}, key)) std::ranges::stable_sort(items, {}, key);
}

void place_core(const Subject& subject, const std::vector<std::uint64_t>& ids, PlacedRows& rows,
                const Observations& seen, const PlacedRows* guide, PlacedRows& placed,
                std::vector<const Observation*>& surplus) {
  std::vector<std::uint32_t> positions(ids.size());
  std::iota(positions.begin(), positions.end(), 0);
  const auto key = [&](const Observation* row) { return likeness(row, subject, seen); };
  if (!seen.in_program_order && guide != nullptr && std::ranges::count(*guide, nullptr) == 0)
    sort_by(positions, [&](std::uint32_t position) { return key((*guide)[position]); });
  else
    sort_by(positions, [&](std::uint32_t position) { return ids[position]; });
  if (seen.in_program_order)
    sort_by(rows, &Observation::sequence);
  else
    sort_by(rows, key);
  placed.resize(ids.size());
  auto position = positions.begin();
  for (const Observation* row : rows) {
    const std::uint64_t sequence = row->sequence;
    while (position != positions.end() && ids[*position] < sequence) ++position;
    if (position != positions.end() && ids[*position] == sequence)
      placed[*position++] = row;
    else
      surplus.push_back(row);
  }
}

}  // namespace

ExpectedIds expected_ids(const Subject& subject, const Observations& ours) {
  ExpectedIds ids;
  if (subject.trace == nullptr) {
    for (const Observation& row : ours.rows) ids[row.block].push_back(row.sequence);
    return ids;
  }
  for (const auto& [block, records] : subject.trace->blocks) {
    ids[block].resize(records.size());
    std::ranges::transform(records, ids[block].begin(), &pto::Record::sequence);
  }
  return ids;
}

Placement place(const Subject& subject, const ExpectedIds& ids, const Observations& seen,
                const Placement* guide) {
  Placement placement;
  std::map<std::uint32_t, PlacedRows> rows;
  PlacedRows* of_block = nullptr;
  for (const Observation& row : seen.rows) {
    if (of_block == nullptr || of_block->back()->block != row.block)
      of_block = ids.contains(row.block) ? &rows[row.block] : &placement.surplus;
    of_block->push_back(&row);
  }
  for (const auto& [block, core_ids] : ids)
    place_core(subject, core_ids, rows[block], seen, guide != nullptr ? &guide->cores.at(block) : nullptr,
               placement.cores[block], placement.surplus);
  return placement;
}

}  // namespace gfsim::oracle
