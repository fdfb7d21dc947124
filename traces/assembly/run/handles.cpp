// Pointers, views and tile handles. None of this makes a record.
#include <fmt/format.h>

#include "support/text.h"
#include "traces/assembly/run/core.h"
#include "traces/names.h"

namespace gfsim::pto::assembly {
namespace {

// `address`, moved by a number of elements. What would overflow comes out past `max_address`.
std::uint64_t advanced(std::uint64_t address, std::int64_t count, std::int64_t stride, DType dtype) {
  constexpr std::int64_t furthest = std::int64_t{1} << 56;
  std::int64_t elements = 0;
  if (__builtin_mul_overflow(count, stride, &elements) || elements > furthest || elements < -furthest)
    return std::uint64_t{1} << 63 | address;
  const auto distance = bytes_of(static_cast<std::uint64_t>(std::abs(elements)), dtype);
  return elements < 0 ? address - distance : address + distance;
}

}  // namespace

std::uint64_t Core::address_in(const Value& value) const {
  if (value.kind == Kind::view || value.kind == Kind::unknown_shape) return value.handle->address;
  if (value.kind != Kind::pointer && value.kind != Kind::integer)
    fail_expecting(value, "a pointer", "an address");
  return static_cast<std::uint64_t>(value.bits);
}

Handle& Core::view(std::size_t index) const {
  const Value& value = operand(index);
  if (value.kind != Kind::view) fail_expecting(value, "a view", "a size");
  return *value.handle;
}

Handle& Core::tile(std::size_t index) const {
  const Value& value = operand(index);
  if (value.kind != Kind::tile) fail_expecting(value, "a tile", "");
  if (!value.handle->is_bound)
    fail("the tile is unbound: it was declared, and no tassign or tpop has given it an address");
  return *value.handle;
}

Handle& Core::new_handle(Kind kind) {
  Value& value = slots_[next_->result];
  value.kind = kind;
  // A loop makes a handle on each turn, and as a rule nothing holds the last one any more.
  if (value.handle.use_count() != 1) value.handle = std::make_shared<Handle>();
  value.handle->storage = 0;
  value.handle->allocation = nullptr;
  return *value.handle;
}

Handle& Core::copy_handle(Kind kind, const Handle& original) {
  Handle& copy = new_handle(kind) = original;
  copy.storage = 0;
  copy.allocation = nullptr;
  return copy;
}

void Core::check_view(const Handle& view) const {
  if (const char* const fault = fault_of_view(view)) fail(fault);
}

void Core::check_tile(const Handle& tile, std::uint64_t count) {
  if (tile.address > max_address / 2)
    fail(fmt::format("a tile cannot lie at address {}", static_cast<std::int64_t>(tile.address)));
  const TileType memory = tile.type->memory;
  const std::uint64_t size = on_chip_memory(memory)->bytes(session_.program.target);
  const std::uint64_t bytes =
      bytes_of(static_cast<std::uint64_t>(tile.physical[0] * tile.physical[1]), tile.dtype);
  const std::uint64_t end = tile.address + (count > 1 ? (count - 1) * tile.type->slot_bytes() : 0) + bytes;
  if (end <= size) return;
  if (bytes > max_tile_bytes) fail("a tile must be smaller than 1 TiB");
  remark(Remark::past_memory, memory, [&] {
    return fmt::format("this tile ends at byte {}, past the {} KiB of {} memory on {}", with_commas(end),
                       size / 1024, spelling(memory), name_of(session_.program.target));
  });
}

void Core::set_valid(Handle& tile, std::size_t dimension, std::int64_t extent) {
  if (tile.shape[dimension] == extent) return;
  tile.storage = 0;
  tile.shape[dimension] = std::clamp<std::int64_t>(extent, 0, tile.physical[dimension]);
  if (tile.shape[dimension] == extent) return;
  remark(Remark::clamped, {}, [&] {
    return fmt::format("a valid extent of {} does not fit the tile, and is taken as {}", extent,
                       tile.shape[dimension]);
  });
}

// A view stands for a pointer to its start.
Word Core::offset_pointer(const Value& pointer, std::int64_t elements) const {
  if (pointer.kind == Kind::integer) fail_expecting(pointer, "a pointer", "");
  const std::uint64_t address = address_in(pointer);
  const DType dtype = pointer.kind == Kind::pointer ? pointer.dtype : pointer.handle->dtype;
  return {static_cast<std::int64_t>(advanced(address, elements, 1, dtype)), Kind::pointer, dtype};
}

void Core::make_view(const Instruction& instruction) {
  const Word pointer = offset_pointer(operand(0), 0);
  const std::size_t rank = instruction.operands.size() / 2;
  Handle& made = new_handle(Kind::view);
  made.address = static_cast<std::uint64_t>(pointer.bits);
  made.dtype = pointer.dtype;
  made.rank = static_cast<std::uint8_t>(rank);
  for (std::size_t d = 0; d < rank; ++d) {
    made.shape[d] = integer(1 + d, "a size");
    made.strides[d] = integer(1 + rank + d, "an address");
  }
  const bool by_columns = rank > 1 && made.strides[rank - 1] != 1 && made.strides[rank - 2] == 1;
  made.type = instruction.type != nullptr ? instruction.type : &view_type(by_columns ? "DN" : "ND");
  check_view(made);
}

void Core::partition_view(const Instruction& instruction) {
  const Handle& parent = view(0);
  const std::size_t rank = instruction.operands.size() / 2;
  if (rank != parent.rank)
    fail(fmt::format("the view has {}, not {}", counted(parent.rank, "dimension"), rank));
  Handle& part = copy_handle(Kind::view, parent);
  bool is_inside = true;
  for (std::size_t d = 0; d < rank; ++d) {
    const std::int64_t offset = integer(1 + d, "an address"), size = integer(1 + rank + d, "a size");
    part.address = advanced(part.address, offset, part.strides[d], part.dtype);
    part.shape[d] = size;
    if (size > 0 && offset >= 0 && offset <= parent.shape[d] - size) continue;
    is_inside = false;
    if (size > 0) {
      remark(Remark::left_parent, {}, [&] {
        return fmt::format("in dimension {}, {} elements from offset {} leave the view's extent of {}", d,
                           size, offset, parent.shape[d]);
      });
    }
  }
  if (!is_inside) check_view(part);
}

void Core::declare_view(const Type& type) {
  if (std::ranges::count(type.extents, dynamic) > 0) fail("its type must state every extent");
  check_view(new_handle(Kind::view) = dense_view(type, type.extents, 0));
}

void Core::measure_view(const Instruction& instruction) {
  const Handle& asked = view(0);
  const std::int64_t dimension = integer(1, "a size");
  if (dimension < 0 || dimension >= asked.rank) fail(fmt::format("the view has no dimension {}", dimension));
  const auto& values = instruction.code == Code::view_extent ? asked.shape : asked.strides;
  slots_[instruction.result].set(make_index(values[static_cast<std::size_t>(dimension)]));
}

// The operands are the parent, the corner, the sizes and perhaps the valid shape.
void Core::take_part(const Instruction& instruction) {
  const Handle& parent = tile(0);
  Handle& part = copy_handle(Kind::tile, parent);
  for (std::size_t d = 0; d < 2; ++d) {
    const std::int64_t offset = integer(1 + d, "an address"), size = integer(3 + d, "a size");
    if (size < 1 || size > max_tile_extent)
      fail(fmt::format("a size must be from 1 to {}, not {}", with_commas(max_tile_extent), size));
    part.address = advanced(part.address, offset, parent.strides[d], part.dtype);
    part.physical[d] = size;
    if (offset < 0 || offset > parent.physical[d] - size) {
      remark(Remark::left_parent, part.type->memory, [&] {
        return fmt::format("{} {} from offset {} leave the tile's {}", size, d == 0 ? "rows" : "columns",
                           offset, parent.physical[d]);
      });
    }
    if (instruction.operands.size() > 5) {
      set_valid(part, d, integer(5 + d, "a size"));
    } else if (instruction.code == Code::subset) {
      part.shape[d] = std::min(parent.shape[d] - std::clamp(offset, -size, parent.shape[d]), size);
    } else {
      const bool is_stated = instruction.type != nullptr && instruction.type->valid[d] != dynamic;
      set_valid(part, d, is_stated ? instruction.type->valid[d] : size);
    }
  }
  check_tile(part);
}

// The operands are the address and the valid shape, or `no_slot`.
void Core::allocate(const Instruction& instruction) {
  const Type& type = *instruction.type;
  const Slot* const operands = instruction.operands.data();
  const auto address =
      static_cast<std::uint64_t>(operands[0] == no_slot ? instruction.immediate : integer(0, "an address"));
  // In a loop, the handle of the turn before is as a rule free, and just what is asked for.
  const std::shared_ptr<Handle>& last = slots_[instruction.result].handle;
  const bool is_same = last.use_count() == 1 && last->allocation == &instruction && last->address == address;
  const Kind kind = type.kind == Type::Kind::tile ? Kind::tile : Kind::multi_tile;
  if (!is_same) {
    make_tile(new_handle(kind), type, address);
    check_tile(*last, type.count);
    last->allocation = &instruction;
  }
  slots_[instruction.result].kind = kind;
  for (std::size_t d = 0; d < 2; ++d) {
    const std::int64_t stated = type.valid[d] == dynamic ? type.extents[d] : type.valid[d];
    const std::int64_t extent = operands[1 + d] == no_slot ? stated : integer(1 + d, "a size");
    if (last->shape[d] != extent) set_valid(*last, d, extent);
  }
}

void Core::run_on_tile(const Instruction& instruction) {
  switch (instruction.code) {
    case Code::declare_tile: {
      Handle& declared = new_handle(Kind::tile);
      make_tile(declared, *instruction.type, 0);
      declared.is_bound = false;
      return;
    }
    case Code::assign: {
      const Value& moved = operand(0);
      if (moved.kind != Kind::tile && moved.kind != Kind::view) fail_expecting(moved, "a tile", "");
      moved.handle->address = address_in(operand(1));
      moved.handle->is_bound = true;
      moved.handle->storage = 0;
      slots_[instruction.result] = moved;
      return moved.kind == Kind::tile ? check_tile(*moved.handle) : check_view(*moved.handle);
    }
    case Code::pick_slot: {
      if (operand(0).kind != Kind::multi_tile) fail_expecting(operand(0), "a multi_tile_buf", "");
      const Handle& all = *operand(0).handle;
      const std::int64_t index = integer(1, "an address");
      if (static_cast<std::uint64_t>(index) >= all.type->count)
        fail(fmt::format("there is no slot {} among {}", index, all.type->count));
      copy_handle(Kind::tile, all).address += static_cast<std::uint64_t>(index) * all.type->slot_bytes();
      return;
    }
    case Code::reshape: {
      const Handle& source = tile(0);
      Handle& made = new_handle(Kind::tile);
      make_tile(made, *instruction.type, source.address);
      for (std::size_t d = 0; d < 2; ++d) {
        if (instruction.type->valid[d] == dynamic && made.physical == source.physical)
          made.shape[d] = source.shape[d];
      }
      return check_tile(made);
    }
    default: {
      // A declared tile has a valid shape before it has an address.
      if (operand(0).kind != Kind::tile) fail_expecting(operand(0), "a tile", "");
      Handle& handle = *operand(0).handle;
      Slot result = instruction.result;
      for (std::size_t d = 0; d < 2; ++d) {
        if (instruction.code == Code::set_valid) set_valid(handle, d, integer(1 + d, "a size"));
        if ((instruction.immediate >> d & 1) != 0) slots_[result++].set(make_index(handle.shape[d]));
      }
    }
  }
}

}  // namespace gfsim::pto::assembly
