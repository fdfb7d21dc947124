#include "traces/feed/chip/form.h"

#include <fmt/format.h>

#include <bit>

#include "support/error.h"
#include "support/mix.h"
#include "traces/flow/product.h"
#include "traces/pipes.h"

namespace gfsim::pto::chip {
namespace {

const Tile* global_operand(const Operation& operation) {
  if (only_binds_addresses(operation.opcode) || makes_view(operation.opcode)) return nullptr;
  for (const Tile* tile : operation.inputs)
    if (input_memory(operation, *tile) == Memory::global) return tile;
  for (const Tile* tile : operation.outputs)
    if (output_memory(operation, *tile) == Memory::global) return tile;
  return nullptr;
}

std::uint64_t bytes_of(std::uint64_t elements, const Tile& tile) {
  return (elements * bits_of(tile.dtype, Semantics::standard) + 7) / 8;
}

std::uint64_t end_of(const Tile& tile, const Range& range) {
  std::uint64_t elements = tile.physical.empty() ? 0 : 1;
  for (const std::int64_t size : tile.physical) elements *= static_cast<std::uint64_t>(size);
  return std::max(range.last + 1, range.first + bytes_of(elements, tile));
}

// A queue's slots lie in global memory, above any address that a program has. The halves of a split tile are
// neighbours.
std::uint64_t slot_address(const Record& record, const Form& form) {
  const Fifo& fifo = *record.operation->fifo;
  const std::uint64_t ring = fifo.id % 256 * 2 + (fifo.direction == Direction::c2v ? 0 : 1);
  const std::uint64_t slot = fifo.index % std::max(fifo.slots, 1U) % 1024;
  const bool second_half = form.unit == Unit::vector1 && fifo.split != 0;
  return (std::uint64_t{1} << 61) +
         (std::uint64_t{record.block % max_blocks} << 40 | ring << 30 | slot << 20) +
         (second_half ? form.global.bytes() : 0);
}

}  // namespace

Extent extent_of(const Tile& tile) {
  Extent extent{.row_bytes = tile.bytes(Semantics::standard), .element_bytes = bytes_of(1, tile)};
  if (tile.elements == 0 || tile.shape.empty()) return extent;
  extent.tile_rows = tile.elements / static_cast<std::uint64_t>(tile.shape.back());
  const bool boxed = tile.type != TileType::global && !tile.traits.nd_or_dn && !tile.traits.absent;
  if (tile.strides.empty() || boxed) return extent;

  std::vector<std::pair<std::uint64_t, std::uint64_t>> dimensions;  // stride and size
  for (std::size_t i = 0; i < tile.shape.size(); ++i)
    if (tile.shape[i] > 1) dimensions.emplace_back(tile.strides[i], tile.shape[i]);
  std::ranges::sort(dimensions);
  std::uint64_t run = 1;
  for (const auto& [stride, size] : dimensions) {
    if (extent.rows == 1 && stride == run) {
      run *= size;
    } else {
      if (extent.rows == 1) extent.pitch = bytes_of(stride, tile);
      extent.rows *= size;
    }
  }
  extent.row_bytes = bytes_of(run, tile);
  return extent;
}

std::size_t FormTable::KeyHash::operator()(const std::vector<std::uint64_t>& key) const {
  std::uint64_t hash = 0;
  for (const std::uint64_t word : key) hash = std::rotl(hash, 9) + word * mix_step;
  return hash ^ hash >> 29;
}

void FormTable::add_to_key(const Tile& tile, bool with_address) {
  const LayoutTraits& layout = tile.traits;
  const std::array<std::uint8_t, 8> facts{static_cast<std::uint8_t>(tile.dtype),
                                          static_cast<std::uint8_t>(tile.type),
                                          static_cast<std::uint8_t>(tile.shape.size()),
                                          static_cast<std::uint8_t>(tile.strides.size()),
                                          static_cast<std::uint8_t>(tile.physical.size()),
                                          static_cast<std::uint8_t>(layout.absent + 2 * layout.nd_or_dn +
                                                                    4 * layout.nz + 8 * layout.fractal_1024),
                                          layout.inner_row_major,
                                          tile.bypasses_cache};
  key_.push_back(std::bit_cast<std::uint64_t>(facts));
  if (with_address) key_.push_back(tile.address);
  for (const auto sizes : {tile.shape, tile.strides, tile.physical})
    for (const std::int64_t size : sizes) key_.push_back(static_cast<std::uint64_t>(size));
}

FormTable::Found FormTable::find(const Record& record, std::map<std::uint32_t, Scope>& scopes) {
  const Operation& operation = *record.operation;
  const Sync& sync = operation.sync;
  Scope scope = sync.scope;
  if (sync.has_id && !sync.is_flag()) {
    Scope& last = scopes.try_emplace(sync.id, Scope::group).first->second;
    if (scope == Scope::absent) scope = operation.opcode == Opcode::WAIT_EVENT ? last : Scope::group;
    if (operation.opcode == Opcode::RECORD_EVENT) last = scope;
  }
  const auto byte = [](auto value) { return static_cast<std::uint8_t>(value); };
  const std::array facts{
      byte(operation.opcode), byte(operation.unit), byte(operation.pipe), byte(sync.first),
      byte(sync.second),      byte(scope),          byte(sync.has_id),    byte(operation.inputs.size())};
  key_.assign({std::bit_cast<std::uint64_t>(facts), sync.id | operation.outputs.size() << 32});
  const Tile* global = global_operand(operation);
  for (const auto tiles : {operation.inputs, operation.outputs, operation.scratch})
    for (const Tile* tile : tiles) add_to_key(*tile, tile != global);
  if (const Fifo* fifo = operation.fifo) {
    key_.push_back(std::uint64_t{fifo->id} << 16 | std::uint64_t{fifo->split} << 8 |
                   (fifo->direction == Direction::c2v ? 2U : 0U) | (fifo->index >= fifo->slots ? 1U : 0U));
  }
  // Once there are views, where a tile lies depends on the records before it.
  has_views_ = has_views_ || makes_view(operation.opcode);
  if (has_views_) {
    finder.next(operation, accesses_);
    for (const auto* side : {&accesses_.reads, &accesses_.writes})
      for (const Access& access : *side)
        key_.push_back(access.tile == global ? 0 : access.region.range.first);
  }

  auto known = known_.find(key_);
  if (known == known_.end()) {
    if (!has_views_) finder.next(operation, accesses_);
    known = known_.emplace(key_, forms.size()).first;
    forms.push_back(make(record, global, scope));
  }
  Form& form = forms[known->second];
  ++form.uses;
  if (global != nullptr) return {known->second, global->address};
  return {known->second, operation.fifo != nullptr ? slot_address(record, form) : 0};
}

Form FormTable::make(const Record& record, const Tile* global, Scope scope) {
  const Operation& operation = *record.operation;
  Form form{.opcode = operation.opcode,
            .unit = unit_of(operation),
            .states_unit = operation.unit != Unit::absent,
            .first_line = record.line};
  const Pipe pipe = pipe_of(operation, target_);
  if (operation.sync.present() || operation.opcode == Opcode::BARRIER) {
    add_sync(form, record, scope);
    return form;
  }
  if (operation.fifo != nullptr && global != nullptr) {
    add_queue_steps(form, record);
    return form;
  }
  add_touches(form, operation, global);
  const SortedTiles tiles(operation);
  if (!form.touches.empty()) {
    if (!tiles.inputs.empty()) form.output = form.first_input = extent_of(*tiles.inputs[0]);
    if (!tiles.outputs.empty()) form.output = extent_of(*tiles.outputs[0]);
    if (tiles.inputs.empty()) form.first_input = form.output;
    if (!tiles.outputs.empty()) form.destination = output_memory(operation, *tiles.outputs[0]);
    for (const auto side : {tiles.inputs, tiles.outputs})
      for (const Tile* tile : side)
        if (tile->bytes(Semantics::standard) > form.largest.bytes()) form.largest = extent_of(*tile);
  }
  if (operation.fifo != nullptr) {
    add_queue_steps(form, record);
    return form;
  }
  if (const Product product = product_of(form.opcode, tiles.inputs, Semantics::standard);
      engine_of(form.opcode) == EngineKind::cube && product.multiply_accumulates().value_or(0) > 0) {
    const auto size = [](const Tile* tile, std::size_t i) {
      return static_cast<std::uint64_t>(tile->shape[i]);
    };
    form.macs = product.multiply_accumulates().value_or(0);
    form.columns = size(product.b, 1);
    form.first_input = {size(product.a, 0), bytes_of(size(product.a, 1), *product.a), 0,
                        bytes_of(1, *product.a)};
  }
  const bool transfers = global != nullptr && moves_data(pipe);
  if (transfers) {
    form.stores = pipe != Pipe::mte2;
    form.bypasses_cache = global->bypasses_cache;
    form.global = extent_of(*global);
    // Of its table, a gather or a scatter moves only as much as its tile holds.
    if (form.opcode == Opcode::MGATHER || form.opcode == Opcode::MSCATTER) {
      const Extent& tile = form.stores ? form.first_input : form.output;
      form.global = {tile.tile_rows, tile.bytes() / tile.tile_rows, 0, tile.element_bytes};
    }
  }
  if (pipe == Pipe::absent || pipe == Pipe::all) {
    form.actions = {Action{}};
  } else {
    form.actions = {{transfers ? Role::transfer : form.touches.empty() ? Role::pass : Role::work, pipe}};
  }
  return form;
}

void FormTable::add_touches(Form& form, const Operation& operation, const Tile* global) {
  for (const bool writes : {false, true}) {
    for (const Access& access : writes ? accesses_.writes : accesses_.reads) {
      if (access.tile->elements == 0 || (access.memory == Memory::global && access.tile != global)) continue;
      const Memory memory = access.memory == Memory::second_vec ? Memory::vec : access.memory;
      Touch touch{access.region, memory, writes, end_of(*access.tile, access.region.range)};
      Range& range = touch.region.range;
      if (access.tile == global) range = {0, range.last - range.first};
      if (access.tile != global && !touch.region.has_gaps()) touch.region.pattern = Pattern::dense;
      form.touches.push_back(touch);
    }
  }
  const auto clobber = [&](const Tile& tile) {
    if (tile.elements == 0) return;
    const Range range{tile.address, tile.address + tile.bytes(Semantics::standard) - 1};
    form.touches.push_back(
        {{range, Pattern::dense}, input_memory(operation, tile), true, end_of(tile, range)});
  };
  for (const Tile* tile : operation.scratch) clobber(*tile);
  const std::string_view roles = form_of(operation);
  for (std::size_t i = 0, inputs = operation.inputs.size(); i < roles.size(); ++i)
    if (roles[i] == 's') clobber(i < inputs ? *operation.inputs[i] : *operation.outputs[i - inputs - 1]);
}

void FormTable::add_sync(Form& form, const Record& record, Scope scope) {
  const Sync& sync = record.operation->sync;
  const bool waits = form.opcode == Opcode::WAIT_EVENT;
  const Pipe first = sync.first == Pipe::all ? Pipe::s : sync.first;
  if (form.opcode == Opcode::BARRIER) {
    const bool on_all = sync.first == Pipe::all || !sync.present();
    form.actions = {on_all ? Action{Role::fence} : Action{Role::barrier, first}};
    if (scope != Scope::chip) return;
    const std::uint16_t meeting = number_of({Channel::Kind::meeting, scope}, record);
    form.actions.insert(form.actions.end(),
                        {{Role::signal, Pipe::s, meeting}, {Role::wait_signal, Pipe::s, meeting}});
    form.main_action = 2;
  } else if (sync.is_flag()) {
    const Pipe second = sync.second == Pipe::all ? Pipe::s : sync.second;
    const std::uint16_t flag =
        number_of({Channel::Kind::flag, Scope::absent, sync.id, first, second}, record);
    form.actions = {waits ? Action{Role::wait_flag, second, flag} : Action{Role::set_flag, first, flag}};
  } else if (sync.has_id && scope != Scope::buffer) {
    const Channel channel{.kind = Channel::Kind::signal,
                          .scope = scope,
                          .id = sync.id,
                          .of_cubes = scope == Scope::chip && form.unit == Unit::cube};
    form.actions = {
        {waits ? Role::wait_signal : Role::signal, waits ? Pipe::s : first, number_of(channel, record)}};
  } else {
    form.actions = {Action{}};
  }
}

void FormTable::add_queue_steps(Form& form, const Record& record) {
  const Fifo& fifo = *record.operation->fifo;
  const bool from_cube = fifo.direction == Direction::c2v, has_tile = !form.touches.empty();
  const bool sends = form.opcode == Opcode::TALLOC || form.opcode == Opcode::TPUSH;
  if (form.unit == Unit::absent) form.unit = sends == from_cube ? Unit::cube : Unit::vector0;
  const auto add = [&](Role role, Pipe pipe, Channel::Kind kind) {
    const Channel channel{.kind = kind, .scope = Scope::group, .id = fifo.id, .of_cubes = from_cube};
    form.actions.push_back({role, pipe, number_of(channel, record)});
  };
  const auto move_tile = [&](Pipe pipe) {
    form.main_action = form.actions.size();
    form.actions.push_back({Role::transfer, pipe});
    form.global = {.row_bytes = form.largest.bytes(), .element_bytes = form.largest.element_bytes};
    form.stores = sends;
  };
  const Pipe out = from_cube ? Pipe::fix : Pipe::mte3;
  using enum Channel::Kind;
  if (sends && (form.opcode == Opcode::TALLOC || has_tile) && fifo.index >= fifo.slots)
    add(Role::wait_signal, Pipe::s, queue_room);
  if (form.opcode == Opcode::TPOP) add(Role::wait_signal, Pipe::s, queue_full);
  if (has_tile && (form.opcode == Opcode::TPUSH || form.opcode == Opcode::TPOP))
    move_tile(sends ? out : Pipe::mte2);
  if (form.opcode == Opcode::TPUSH) add(Role::signal, out, queue_full);
  if (form.opcode == Opcode::TFREE) add(Role::signal, Pipe::mte2, queue_room);
  if (form.actions.empty()) form.actions = {Action{}};
}

std::uint16_t FormTable::number_of(const Channel& channel, const Record& record) {
  const auto number = static_cast<std::size_t>(std::ranges::find(channels, channel) - channels.begin());
  if (number == max_channels) {
    throw Error(fmt::format("{}:{}: the trace uses more different flags and signals than the limit of {}",
                            trace_name_, record.line, max_channels));
  }
  if (number == channels.size()) channels.push_back(channel);
  return static_cast<std::uint16_t>(number);
}

}  // namespace gfsim::pto::chip
