// How a RecordScanner learns from the records that the decoder has read in full.
#include <algorithm>

#include "traces/read/json_cursor.h"
#include "traces/read/shapes/record_scanner.h"

namespace gfsim::pto {
namespace {

template <class Value>
void add_name(TextMap<Value>& names, std::string_view name, const Value& value, Arena& arena) {
  if (!names.contains(name)) names.emplace(arena.copy(name), value);
}

}  // namespace

template <class Leaf>
Leaf& RecordScanner::add_shape(TextTrie<Leaf>& shapes, std::string_view text,
                               const std::vector<FoundGap>& gaps) {
  Leaf& shape = shapes.add(text, gaps, lasting_);
  shape.newlines = count_newlines(text);
  for (const FoundGap& found : gaps) shape.newlines -= count_newlines(found.text);
  return shape;
}

void RecordScanner::learn_tiles(const FoundGap& list, std::span<const Tile* const> tiles) {
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    const Tile& tile = *tiles[i];
    const FoundGap& item = list.inside[i];
    add_shape(tile_shapes_, item.text, item.inside).bypasses_cache = tile.bypasses_cache;
    for (const FoundGap& found : item.inside) {
      if (found.gap == Gap::dtype) add_name(dtypes_, found.text, tile.dtype, lasting_);
      if (found.gap == Gap::tile_type) add_name(tile_types_, found.text, tile.type, lasting_);
      if (found.gap == Gap::layout) add_name(layouts_, found.text, {tile.layout, tile.traits}, lasting_);
    }
  }
}

void RecordScanner::learn(std::string_view text, const DecodedRecord& record) {
  if (text.size() > longest_scanned || ++credit_ < learning_cost) return;
  credit_ = std::min(credit_, most_credit) - learning_cost;
  const auto gaps = finder_.find(text);
  if (!gaps) return;
  const Operation& operation = *record.operation;
  for (const FoundGap& found : *gaps) {
    if (found.gap == Gap::opcode) add_name(opcodes_, found.text, operation.opcode, lasting_);
    if (found.gap == Gap::inputs) learn_tiles(found, operation.inputs);
    if (found.gap == Gap::outputs) learn_tiles(found, operation.outputs);
    if (found.gap == Gap::scratch) learn_tiles(found, operation.scratch);
    for (std::size_t i = 0; i < found.inside.size(); ++i) {
      const FoundGap& item = found.inside[i];
      if (found.gap == Gap::scalars)
        add_shape(scalar_shapes_, item.text, item.inside).dtype = operation.scalars[i].dtype;
      if (found.gap == Gap::operands) add_shape(operand_shapes_, item.text, item.inside);
    }
  }
  RecordShape& shape = add_shape(record_shapes_, text, *gaps);
  shape.operation = operation;  // a scan replaces its opcode and operands
  if (operation.fifo != nullptr) shape.operation.fifo = &lasting_.make<Fifo>(*operation.fifo);
  if (record.annotations != nullptr) shape.source_file = lasting_.copy(record.annotations->source_file);
}

}  // namespace gfsim::pto
