// The queues between a block's cube core and its vector cores, which the dialect calls pipes.
#include <fmt/format.h>

#include "traces/assembly/run/core.h"
#include "traces/names.h"

namespace gfsim::pto::assembly {
namespace {

std::size_t counter_of(Code code) {
  return static_cast<std::size_t>(code) - static_cast<std::size_t>(Code::queue_allocate);
}
std::size_t index_of(Direction direction) { return static_cast<std::size_t>(direction); }

}  // namespace

void Core::open_queue(const Instruction& instruction) {
  const Details& details = *instruction.details;
  const auto id = details.names_queue ? static_cast<std::uint32_t>(queues_.size()) : details.fifo.id;
  auto queue = std::ranges::find(queues_, id, &Queue::id);
  if (queue == queues_.end()) {
    if (queues_.size() == max_queues) fail(fmt::format("a core may initialize at most {} pipes", max_queues));
    queue = queues_.insert(queue, Queue{.id = id});
  }
  const auto address = [&](std::size_t index) {
    if (instruction.operands[index] == no_slot) return make_index(0);
    const Value& value = operand(index);
    return value.kind == Kind::unknown || value.kind == Kind::nothing
               ? Word{value}
               : make_integer(address_in(value), DType::int64);
  };
  queue->settings = details.queue;
  queue->global = address(0);
  queue->buffers = {address(2), address(3)};
  queue->tensor.reset();
  if (instruction.operands[1] != no_slot && operand(1).kind == Kind::view) queue->tensor = view(1);
  if (details.names_queue) slots_[instruction.result].set({id, Kind::queue});
}

bool Core::must_wait(Code code, const Fifo& fifo, std::span<const Core> cores) const {
  if (code == Code::queue_free || session_.is_sketch) return false;
  const bool pops = code == Code::queue_pop;
  return std::ranges::any_of(cores, [&](const Core& peer) {
    if (peer.kind() == kind()) return false;
    if (peer.unit_ == Unit::vector1 && fifo.split == 0 && session_.program.target == Target::a5) return false;
    const auto theirs = std::ranges::find(peer.queues_, fifo.id, &Queue::id);
    const std::uint64_t done =
        theirs == peer.queues_.end()
            ? 0
            : theirs
                  ->counts[index_of(fifo.direction)][counter_of(pops ? Code::queue_push : Code::queue_free)];
    return done + (pops ? 0 : fifo.slots) <= fifo.index;
  });
}

// Moves `entry` to the slot that this operation gets.
void Core::bind_slot(const Instruction& instruction, const Queue& queue, const Fifo& fifo, Value& entry) {
  const QueueSettings& settings = queue.settings;
  Handle& handle = *entry.handle;
  handle.storage = 0;
  if (entry.kind == Kind::tile) {
    const std::int64_t buffer = integer(queue.buffers[index_of(fifo.direction)], "an address");
    handle.address =
        static_cast<std::uint64_t>(buffer) + fifo.index % settings.local_slots * settings.slot_bytes;
    handle.is_bound = true;
    if (!instruction.details->names_queue && instruction.operands.size() == 2) {
      for (std::size_t d = 0; d < 2; ++d) set_valid(handle, d, integer(d, "a size"));
    }
    return check_tile(handle);
  }
  const bool is_second_ring = settings.directions == 3 && fifo.direction == Direction::v2c;
  handle.address =
      static_cast<std::uint64_t>(integer(queue.global, "an address")) +
      (fifo.index % settings.slots + (is_second_ring ? settings.slots : 0)) * settings.slot_bytes;
  if (queue.tensor && queue.tensor->rank == handle.rank) {
    handle.strides = queue.tensor->strides;
    handle.type = queue.tensor->type;
  }
  if (unit_ == Unit::vector1 && fifo.split != 0 && handle.rank > 0) {
    const std::size_t halved = handle.rank - (fifo.split % 2 == 1 && handle.rank > 1 ? 2 : 1);
    handle.address += bytes_of(
        static_cast<std::uint64_t>(handle.shape[halved]) * static_cast<std::uint64_t>(handle.strides[halved]),
        handle.dtype);
  }
  check_view(handle);
}

bool Core::run_on_queue(const Instruction& instruction, std::span<const Core> cores) {
  const Details& details = *instruction.details;
  const Code code = instruction.code;
  const bool produces = code == Code::queue_allocate || code == Code::queue_push;
  Fifo fifo = details.fifo;
  if (details.names_queue) {
    const Word& handle = slots_[instruction.operands.back()];
    if (handle.kind != Kind::queue) fail_expecting(handle, "a pipe", "");
    fifo.id = static_cast<std::uint32_t>(handle.bits);
  }
  const auto queue = std::ranges::find(queues_, fifo.id, &Queue::id);
  if (queue == queues_.end()) fail(fmt::format("this core has not initialized a pipe with id {}", fifo.id));
  const std::uint8_t directions = queue->settings.directions;
  if (details.names_queue) {
    const bool is_reverse = directions == 3 ? produces == (kind() == CoreKind::vector) : directions == 2;
    fifo.direction = is_reverse ? Direction::v2c : Direction::c2v;
  }
  if ((directions >> index_of(fifo.direction) & 1) == 0)
    fail(fmt::format("pipe {} has dir_mask {}, which lacks the direction {}", fifo.id, directions,
                     spelling(fifo.direction)));
  std::uint64_t& count = queue->counts[index_of(fifo.direction)][counter_of(code)];
  fifo.index = count;
  fifo.slots = queue->settings.slots;

  // In code that both kinds of core run, each does only its own side.
  const bool is_mine = !is_shared(instruction) ||
                       (kind() == CoreKind::cube) == (produces == (fifo.direction == Direction::c2v));
  if (is_mine && must_wait(code, fifo, cores)) return false;
  Draft& draft = session_.draft;
  draft.start(details);
  draft.fifo = fifo;
  if (code == Code::queue_push) {
    draft.inputs.add(operand(0).kind == Kind::view ? &view(0) : &tile(0));
  } else if (code != Code::queue_free) {
    if (const Type* const type = instruction.type; type != nullptr && type->kind == Type::Kind::tile) {
      make_tile(new_handle(Kind::tile), *type, 0);
    } else if (type != nullptr) {
      declare_view(*type);
    }
    Value& entry = slots_[details.names_queue ? instruction.operands[0] : instruction.result];
    if (entry.kind != Kind::tile && entry.kind != Kind::view) fail_expecting(entry, "a tile or a view", "");
    bind_slot(instruction, *queue, fifo, entry);
    draft.outputs.add(entry.handle.get());
  }
  if (!is_mine) return true;
  ++count;
  ++session_.queue_operations;
  emit();
  return true;
}

}  // namespace gfsim::pto::assembly
