#pragma once

#include <deque>
#include <set>

#include "tests/traces/followed_flow.h"

namespace gfsim::pto {

using Distances = std::set<std::uint32_t>;
using test::FollowedFlow;

// Records built directly, so that these tests need no reader.
struct FlowProgram {
  const Record& add(Opcode opcode, const std::vector<Tile>& inputs, const std::vector<Tile>& outputs) {
    operations.push_back({.inputs = keep(inputs), .outputs = keep(outputs), .opcode = opcode});
    return records.emplace_back(
        Record{.operation = &operations.back(), .sequence = records.size(), .line = records.size() + 1});
  }
  std::span<const Tile* const> keep(const std::vector<Tile>& list) {
    std::vector<const Tile*>& pointers = lists.emplace_back();
    for (const Tile& tile : list) pointers.push_back(&tiles.emplace_back(tile));
    return pointers;
  }
  std::deque<Tile> tiles;
  std::deque<std::vector<const Tile*>> lists;
  std::deque<Operation> operations;
  std::deque<Record> records;
};

inline Tile bytes_at(std::uint64_t address, std::uint64_t bytes, LayoutTraits traits = {.nd_or_dn = true}) {
  return {.address = address, .elements = bytes, .dtype = DType::int8, .traits = traits};
}

inline Distances last_producers(const FlowProgram& program, Semantics semantics = Semantics::standard,
                                std::uint32_t horizon = 64) {
  FollowedFlow flow(semantics, horizon);
  for (const Record& record : program.records) flow.next(record);
  return flow.producers;
}

inline Findings findings_of(const FlowProgram& program, Semantics semantics = Semantics::standard) {
  DataFlow flow(semantics, 2);
  for (const Record& record : program.records) flow.next(record);
  return flow.findings();
}

}  // namespace gfsim::pto
