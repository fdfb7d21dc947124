#include "traces/assembly/run/record_maker.h"

#include "traces/names.h"
#include "traces/pipes.h"

namespace gfsim::pto::assembly {

template <class T>
template <class Make>
const T* RecordMaker::Memo<T>::find_or_make(const Key& key, Arena& arena, Make make) {
  const Entry*& entry = entries_[key.hash() >> (64 - hash_bits)];
  if (entry == nullptr || !key.has_words(entry->key))
    entry = &arena.make<Entry>(make(), arena.copy(key.words()));
  return entry->made;
}

void RecordMaker::start(Batch& batch) {
  // Batches that are still in use keep the old storage alive.
  constexpr std::size_t storage_bytes = std::size_t{1} << 19;
  if (storage_ == nullptr || storage_->arena.bytes() > storage_bytes) {
    storage_ = std::make_shared<Storage>();
    storage_->program = program_;
    ++storages_;
    tiles_ = {};
    operations_ = {};
  }
  batch.records.clear();
  batch.storage = storage_;
  batch_ = &batch;
}

inline const Tile* RecordMaker::tile_of(const Handle& handle, bool bypasses_cache) {
  if (bypasses_cache) return find_tile(handle, true);
  if (handle.storage != storages_) {
    handle.operand = find_tile(handle, false);
    handle.storage = storages_;
  }
  return handle.operand;
}

const Tile* RecordMaker::find_tile(const Handle& handle, bool bypasses_cache) {
  const Type& type = *handle.type;
  const bool is_view = type.memory == TileType::global;
  Key key;
  key.add(handle.address);
  key.add(&type);
  key.add(is_view ? static_cast<std::int64_t>(handle.dtype) << 1 | bypasses_cache
                  : handle.physical[0] << 32 | handle.physical[1]);
  for (std::size_t d = 0; d < handle.rank; ++d) {
    key.add(handle.shape[d]);
    key.add(handle.strides[d]);
  }
  Arena& arena = storage_->arena;
  return tiles_.find_or_make(key, arena, [&] {
    Tile& tile = arena.make<Tile>();
    tile.address = handle.address;
    tile.shape = arena.copy(std::span(handle.shape).first(handle.rank));
    tile.strides = arena.copy(std::span(handle.strides).first(handle.rank));
    if (!is_view) tile.physical = arena.copy<std::int64_t>(handle.physical);
    tile.elements = handle.rank > 0;
    for (const std::int64_t extent : tile.shape) tile.elements *= static_cast<std::uint64_t>(extent);
    tile.layout = type.layout;
    tile.traits = type.traits;
    tile.dtype = handle.dtype;
    tile.type = type.memory;
    tile.bypasses_cache = is_view && bypasses_cache;
    return &tile;
  });
}

const Operation* RecordMaker::make_operation(const Draft& draft, Unit unit,
                                             std::span<const Tile* const> tiles) {
  Arena& arena = storage_->arena;
  Operation& operation = arena.make<Operation>();
  tiles = arena.copy(tiles);
  operation.inputs = tiles.first(draft.inputs.size());
  operation.outputs = tiles.subspan(draft.inputs.size(), draft.outputs.size());
  operation.scratch = tiles.last(draft.scratch.size());
  const std::span<Scalar> scalars = arena.make_array<Scalar>(draft.scalars.size());
  for (std::size_t i = 0; i < scalars.size(); ++i)
    scalars[i] = {spelling(draft.scalars[i].dtype), arena.copy(scalar_text(draft.scalars[i]))};
  operation.scalars = scalars;
  if (draft.fifo) operation.fifo = &arena.make<Fifo>(*draft.fifo);
  operation.sync = draft.details->sync;
  operation.sync.id = draft.sync_id;
  operation.opcode = draft.opcode;
  operation.unit = unit;
  operation.pipe = pipe_of(operation, program_->target);
  return &operation;
}

void RecordMaker::add(const Draft& draft, Unit unit, std::uint32_t block, std::uint64_t sequence) {
  const Details& details = *draft.details;
  Key key;
  key.add(&details);
  key.add(std::uint64_t{draft.sync_id} << 32 | static_cast<std::uint64_t>(unit) << 24 |
          static_cast<std::uint64_t>(draft.opcode) << 16 | draft.inputs.size() << 8 | draft.outputs.size());
  std::array<const Tile*, max_inputs> tiles;  // only the first `count` are read
  std::size_t count = 0;
  for (const auto* handles : {&draft.inputs, &draft.outputs, &draft.scratch}) {
    for (const Handle* handle : *handles) key.add(tiles[count++] = tile_of(*handle, details.bypasses_cache));
  }
  for (const Word& scalar : draft.scalars) {
    key.add(scalar.bits);
    key.add(static_cast<std::uint64_t>(scalar.kind) << 8 | static_cast<std::uint64_t>(scalar.dtype));
  }
  if (const std::optional<Fifo>& fifo = draft.fifo) {
    key.add(fifo->index << 1 | static_cast<std::uint64_t>(fifo->direction));
    key.add(std::uint64_t{fifo->id} << 32 | fifo->slots);
  }
  const Operation* const operation = operations_.find_or_make(
      key, storage_->arena, [&] { return make_operation(draft, unit, {tiles.data(), count}); });
  batch_->records.push_back({.operation = operation,
                             .annotations = details.annotations,
                             .sequence = sequence,
                             .line = details.line,
                             .block = block,
                             .program_line = details.line});
}

}  // namespace gfsim::pto::assembly
