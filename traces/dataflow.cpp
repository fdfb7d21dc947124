#include "traces/dataflow.h"

#include <algorithm>

#include "support/text.h"
#include "traces/key_table.h"
#include "traces/memory.h"
#include "traces/write_log.h"

namespace gfsim::pto {
namespace {

Range range_of(const Tile& tile) {
  const std::uint64_t extent = std::max<std::uint64_t>(tile.bytes(Semantics::standard), 1) - 1;
  return {tile.address, tile.address + std::min(extent, ~tile.address)};
}

[[gnu::noinline]] bool has_on_chip_address(const Operation& operation) {
  for (const Tile* tile : operation.inputs)
    if (tile->address != 0 && input_memory(operation, *tile) != Memory::global) return true;
  for (const Tile* tile : operation.outputs)
    if (tile->address != 0 && output_memory(operation, *tile) != Memory::global) return true;
  return false;
}

[[gnu::noinline]] bool has_unlike_inputs_in_one_memory(const Operation& operation) {
  for (std::size_t i = 1; i < operation.inputs.size(); ++i) {
    const Tile& tile = *operation.inputs[i];
    const Memory memory = input_memory(operation, tile);
    if (memory == Memory::global) continue;
    for (const Tile* other : operation.inputs.first(i)) {
      // Some emitters record a column's allocated shape, and then only its layout tells it from a full tile.
      const bool unlike =
          !std::ranges::equal(tile.shape, other->shape) || !equal_ignoring_case(tile.layout, other->layout);
      if (unlike && input_memory(operation, *other) == memory) return true;
    }
  }
  return false;
}

}  // namespace

struct DataFlow::State {
  State(Semantics semantics, std::uint32_t horizon)
      : semantics(semantics), horizon(std::max(horizon, 1U)), position(horizon) {}

  // A write's stamp is its instruction's position, and below that its place among the outputs.
  WriteStamp stamp_of(std::size_t output) const { return position * max_outputs + output; }

  void start_record() {
    flow.reads = flow.writes = 0;
    flow.keyed_inputs = flow.keyed_outputs = 0;
    flow.other_producers.clear();
    expired = (++position - horizon + 1) * max_outputs - 1;
  }

  void add_other_producer(WriteStamp stamp) {
    if (stamp > expired)
      flow.other_producers.push_back(static_cast<std::uint32_t>(position - stamp / max_outputs));
  }

  const KeyTable::Key& read_key(Memory memory, std::uint64_t address, std::uint16_t input_bit) {
    const KeyTable::Key& key = keys.find(memory, address);
    if (key.number != 0) {
      flow.read_keys[flow.reads++] = key.number;
      flow.keyed_inputs |= input_bit;
    }
    return key;
  }

  void write_key(Memory memory, Range range, std::size_t output) {
    flow.write_keys[flow.writes++] = keys.write(memory, {range, stamp_of(output)});
    flow.keyed_outputs |= 1U << output;
  }

  // Adds the producers of `range` other than `same_address`, the latest write that begins where it does.
  void read_nested(WriteLog& log, Range range, const RangeWrite& same_address) {
    if (log.lies_apart(range) && (same_address.range.last >= range.last || same_address.stamp <= expired))
      return;
    const WriteStamp container = log.find_nesting(range, expired, inside);
    for (const RangeWrite& write : inside)
      if (write.stamp != same_address.stamp) add_other_producer(write.stamp);
    if (container != same_address.stamp) add_other_producer(container);
  }

  void read(Memory memory, Range range, std::uint16_t input_bit) {
    WriteLog& log = logs[static_cast<std::size_t>(memory)];
    if (!log.may_overlap(range)) return;
    if (memory != Memory::global)
      return read_nested(log, range, read_key(memory, range.first, input_bit).latest);
    const RangeWrite same_address = log.youngest_at(range.first, expired);
    add_other_producer(same_address.stamp);
    read_nested(log, range, same_address);
  }

  void follow_standard(const Operation& operation) {
    if (only_binds_addresses(operation.opcode)) return;
    std::uint32_t input_bit = 1;
    for (const Tile* tile : operation.inputs) {
      read(input_memory(operation, *tile), range_of(*tile), static_cast<std::uint16_t>(input_bit));
      input_bit <<= 1;
    }
    for (std::size_t i = 0; i < operation.outputs.size(); ++i) {
      const Memory memory = output_memory(operation, *operation.outputs[i]);
      const Range range = range_of(*operation.outputs[i]);
      if (i == 0 && reads_first_output(operation)) read(memory, range, 0);
      if (memory != Memory::global) write_key(memory, range, i);
      logs[static_cast<std::size_t>(memory)].add({range, stamp_of(i)}, expired);
    }
    if (operation.opcode == Opcode::TPOP && flow.writes > 0) add_other_producer(last_push);
    if (operation.opcode == Opcode::TPUSH) last_push = stamp_of(0);
  }

  void follow_frozen(const Operation& operation) {
    if (engine_of(operation.opcode) == EngineKind::scalar) return;
    if (operation.opcode != Opcode::TLOAD)
      for (std::size_t i = 0; i < operation.inputs.size(); ++i)
        read_key(named_memory(*operation.inputs[i]), operation.inputs[i]->address,
                 static_cast<std::uint16_t>(1U << i));
    if (is_store(operation.opcode)) return;
    for (std::size_t i = 0; i < operation.outputs.size(); ++i) {
      const Tile& tile = *operation.outputs[i];
      write_key(named_memory(tile), {tile.address, tile.address}, i);
    }
  }

  void watch_addresses(const Operation& operation) {
    if (only_binds_addresses(operation.opcode)) return;
    saw_address = has_on_chip_address(operation);
    saw_collision = saw_collision || has_unlike_inputs_in_one_memory(operation);
  }

  Semantics semantics;
  std::uint32_t horizon;
  std::uint64_t position;  // starts at the horizon, so that stamp 0 has always expired
  bool saw_address = false, saw_collision = false;
  WriteStamp expired = 0, last_push = 0;
  Flow flow;
  KeyTable keys;
  std::array<WriteLog, memory_count> logs;
  std::vector<RangeWrite> inside;  // scratch
};

DataFlow::DataFlow(Semantics semantics, std::uint32_t horizon)
    : state_(std::make_unique<State>(semantics, horizon)) {}
DataFlow::DataFlow(DataFlow&&) noexcept = default;
DataFlow::~DataFlow() = default;

[[gnu::flatten]] const Flow& DataFlow::next(const Record& record) {
  State& state = *state_;
  Flow& flow = state.flow;
  state.start_record();
  if (!state.saw_address) state.watch_addresses(*record.operation);
  if (state.semantics == Semantics::standard)
    state.follow_standard(*record.operation);
  else
    state.follow_frozen(*record.operation);
  if (record.annotations != nullptr)
    for (const std::uint64_t distance : record.annotations->dependencies)
      if (distance < state.horizon) flow.other_producers.push_back(static_cast<std::uint32_t>(distance));
  return flow;
}

bool DataFlow::addresses_look_unrecorded() const { return state_->saw_collision && !state_->saw_address; }

}  // namespace gfsim::pto
