// The bytes that each instruction of a core reads and writes, under standard semantics: its tiles sorted by
// their roles, views put where they really are, and memories inferred.
#pragma once

#include <algorithm>
#include <vector>

#include "traces/flow/footprints.h"
#include "traces/flow/memory.h"
#include "traces/flow/roles.h"
#include "traces/flow/views.h"

namespace gfsim::pto {

struct Access {
  const Tile* tile = nullptr;  // as listed
  Region region;
  Memory memory = Memory::unnamed;
  // A read of an input whose place is certain. Only such a read must have had a writer.
  bool needs_writer = false;
};

// A view with a shared look gives two accesses, and as an output it is also read. A tile with strides and no
// elements gives none.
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
    Memory source = Memory::unnamed;
    for (const Tile* tile : tiles.inputs) {
      const Views::Binding place = use(*tile);
      const Memory memory = memory_of_unit(input_memory(opcode, *tile, place.address), operation.unit);
      if (source == Memory::unnamed) source = memory;
      for_each_region(place, *tile, [&](const Region& region) {
        accesses.reads.push_back({tile, region, memory, !place.shared});
      });
    }
    bool also_read = reads_first_output(opcode, tiles.inputs.size());
    for (const Tile* tile : tiles.outputs) {
      const Views::Binding place = use(*tile);
      const Memory memory =
          memory_of_unit(output_memory(opcode, *tile, place.address, source), operation.unit);
      for_each_region(place, *tile, [&](const Region& region) {
        if (also_read || place.shared) accesses.reads.push_back({tile, region, memory});
        accesses.writes.push_back({tile, region, memory});
      });
      also_read = false;
    }
  }

  // Compares the regions of the accesses so far.
  const Footprints& footprints() const { return footprints_; }

 private:
  template <class Visit>
  void for_each_region(const Views::Binding& place, const Tile& tile, Visit visit) {
    if (!tile.strides.empty() && tile.elements == 0) return;
    if (place.shared) [[unlikely]]
      visit(footprints_.region_at(place.previous_address, tile));
    visit(footprints_.region_at(place.address, tile));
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
  Footprints footprints_;
};

}  // namespace gfsim::pto
