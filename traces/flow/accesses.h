// The bytes that each instruction of a core reads and writes, under standard semantics: its tiles sorted by
// their roles, views put where they really are, and memories inferred.
#pragma once

#include <utility>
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
  // Gives each read of the core's next operation to `read`, and then each write to `write`.
  template <class OnRead, class OnWrite>
  void next(const Operation& operation, OnRead read, OnWrite write) {
    const Opcode opcode = operation.opcode;
    if (only_binds_addresses(opcode) || makes_view(opcode)) return follow_binding(operation);
    const SortedTiles tiles(operation);
    Memory source = Memory::unnamed;
    for (const Tile* tile : tiles.inputs) {
      const Views::Binding* view = use(*tile);
      const Memory memory = input_memory(opcode, *tile, address_of(*tile, view));
      if (source == Memory::unnamed) source = memory;
      visit_places(*tile, view, memory_of_unit(memory, operation.unit), !is_shared(view), read);
    }
    const auto visit_output = [&](const Tile& tile, const Views::Binding* view, auto& visit) {
      const Memory memory = output_memory(opcode, tile, address_of(tile, view), source);
      visit_places(tile, view, memory_of_unit(memory, operation.unit), false, visit);
    };
    bool also_read = reads_first_output(opcode, tiles.inputs.size());
    if (also_read || !views_.empty()) {
      for (const Tile* tile : tiles.outputs) {
        const Views::Binding* view = use(*tile);
        if (std::exchange(also_read, false) || is_shared(view)) visit_output(*tile, view, read);
      }
    }
    for (const Tile* tile : tiles.outputs) visit_output(*tile, use(*tile), write);
  }

  // The same, into lists.
  void next(const Operation& operation, Accesses& accesses) {
    accesses.reads.clear();
    accesses.writes.clear();
    next(
        operation, [&](const Access& access) { accesses.reads.push_back(access); },
        [&](const Access& access) { accesses.writes.push_back(access); });
  }

  // Compares the regions of the accesses so far.
  const Footprints& footprints() const { return footprints_; }

 private:
  static bool is_shared(const Views::Binding* view) { return view != nullptr && view->shared; }
  static std::uint64_t address_of(const Tile& tile, const Views::Binding* view) {
    return view != nullptr ? view->address : tile.address;
  }

  template <class Visit>
  void visit_places(const Tile& tile, const Views::Binding* view, Memory memory, bool needs_writer,
                    Visit& visit) {
    if (!tile.strides.empty() && tile.elements == 0) return;
    if (is_shared(view)) [[unlikely]]
      visit(Access{&tile, footprints_.region_at(view->previous_address, tile), memory});
    visit(Access{&tile, footprints_.region_at(address_of(tile, view), tile), memory, needs_writer});
  }

  // Null if the tile is no view.
  const Views::Binding* use(const Tile& tile) {
    Views::Binding* view = views_.empty() ? nullptr : views_.find(tile);
    if (view != nullptr) view->used = true;
    return view;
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
