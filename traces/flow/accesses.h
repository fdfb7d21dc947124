// The bytes that each instruction of a core reads and writes, under standard semantics: its tiles sorted by
// their roles, views put where they really are, and memories inferred.
#pragma once

#include <algorithm>
#include <vector>

#include "traces/flow/memory.h"
#include "traces/flow/range_tree.h"
#include "traces/flow/roles.h"
#include "traces/flow/views.h"

namespace gfsim::pto {

struct Access {
  const Tile* tile = nullptr;  // as listed
  Range range;
  Memory memory = Memory::unnamed;
  // A read of an input whose place is certain. Only such a read must have had a writer.
  bool needs_writer = false;
};

// A view with a shared look gives two accesses, and as an output it is also read.
struct Accesses {
  std::vector<Access> reads, writes;
};

// Follows one core.
class AccessFinder {
 public:
  // Replaces `accesses` with those of the core's next operation.
  void next(const Operation& operation, Accesses& accesses) {
    const Opcode opcode = operation.opcode;
    accesses.reads.clear();
    accesses.writes.clear();
    if (only_binds_addresses(opcode) || makes_view(opcode)) return follow_binding(operation);
    const SortedTiles tiles(operation);
    for (const Tile* tile : tiles.inputs) {
      const Views::Binding place = use(*tile);
      const Memory memory = input_memory(opcode, *tile, place.address);
      for_each_address(place, [&](std::uint64_t address) {
        accesses.reads.push_back({tile, range_at(address, *tile), memory, !place.shared});
      });
    }
    const Memory source = tiles.inputs.empty() ? Memory::unnamed : accesses.reads[0].memory;
    bool also_read = reads_first_output(opcode, tiles.inputs.size());
    for (const Tile* tile : tiles.outputs) {
      const Views::Binding place = use(*tile);
      const Memory memory = output_memory(opcode, *tile, place.address, source);
      for_each_address(place, [&](std::uint64_t address) {
        const Access access{tile, range_at(address, *tile), memory};
        if (also_read || place.shared) accesses.reads.push_back(access);
        accesses.writes.push_back(access);
      });
      also_read = false;
    }
  }

 private:
  static Range range_at(std::uint64_t address, const Tile& tile) {
    const std::uint64_t extent = std::max<std::uint64_t>(tile.bytes(Semantics::standard), 1) - 1;
    return {address, address + std::min(extent, ~address)};
  }

  template <class Visit>
  static void for_each_address(const Views::Binding& place, Visit visit) {
    if (place.shared) [[unlikely]]
      visit(place.previous_address);
    visit(place.address);
  }

  Views::Binding use(const Tile& tile) {
    Views::Binding* binding = views_.empty() ? nullptr : views_.find(tile);
    if (binding == nullptr) return {tile.address};
    binding->used = true;
    return *binding;
  }

  void follow_binding(const Operation& operation) {
    if (operation.outputs.empty()) return;
    if (operation.opcode == Opcode::TASSIGN && !views_.empty()) views_.forget(*operation.outputs[0]);
    if (makes_view(operation.opcode) && !operation.inputs.empty())
      views_.bind(*operation.outputs[0], *operation.inputs[0]);
  }

  Views views_;
};

}  // namespace gfsim::pto
