#include "traces/feed/transfers.h"

#include <algorithm>

#include "traces/feed/chip/form.h"
#include "traces/flow/memory.h"

namespace gfsim::pto {

bool asks_for_transfers(const Graph& graph) {
  return std::ranges::any_of(graph.blocks_with(Role::source), [&](std::size_t source) {
    return BlockView(graph, graph.blocks[source]).layout("out").find("transfers") != nullptr;
  });
}

TransferPacker::TransferPacker(const Layout& layout)
    : transfers_(layout.find("transfers")),
      address_(layout.find("address")),
      rows_(layout.find("rows")),
      row_bytes_(layout.find("row_bytes")),
      pitch_(layout.find("pitch")),
      stores_(layout.find("stores")),
      bypasses_(layout.find("bypasses")),
      hits_(layout.find("hits")) {}

bool TransferPacker::pack(const Instruction& instruction, const Operation& operation, Word* token) const {
  if (engine_of(instruction.opcode) != EngineKind::tma) return false;
  const auto written = std::ranges::find_if(
      operation.outputs, [&](const Tile* tile) { return output_memory(operation, *tile) == Memory::global; });
  const auto read = std::ranges::find_if(
      operation.inputs, [&](const Tile* tile) { return input_memory(operation, *tile) == Memory::global; });
  const bool stores = written != operation.outputs.end();
  if (!stores && read == operation.inputs.end()) return false;
  const Tile& tile = stores ? **written : **read;
  chip::Extent extent = chip::extent_of(tile);
  // A gather lists its whole table, of which it touches only as much as it moves.
  if (instruction.work < extent.bytes()) extent = {.row_bytes = instruction.work};
  if (extent.bytes() == 0) return false;

  const auto fill = [&](const Field* field, Word value) {
    if (field != nullptr) field->set(token, std::min(value, low_bits(field->width)));
  };
  fill(transfers_, 1);
  fill(address_, tile.address);
  fill(rows_, extent.rows);
  fill(row_bytes_, extent.row_bytes);
  fill(pitch_, extent.pitch);
  fill(stores_, stores ? 1 : 0);
  fill(bypasses_, tile.bypasses_cache && !instruction.always_hits ? 1 : 0);
  fill(hits_, instruction.always_hits ? 1 : 0);
  return true;
}

}  // namespace gfsim::pto
