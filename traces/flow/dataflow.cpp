#include "traces/flow/dataflow.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"
#include "support/text.h"
#include "traces/flow/accesses.h"
#include "traces/flow/key_table.h"
#include "traces/flow/pushes.h"
#include "traces/flow/write_log.h"
#include "traces/flow/written_bytes.h"
#include "traces/split_cores.h"

namespace gfsim::pto {
namespace {

// An emitter that knows strides also knows addresses.
[[gnu::noinline]] bool has_on_chip_address(const Operation& operation) {
  for (const Tile* tile : operation.inputs)
    if ((tile->address != 0 || !tile->strides.empty()) && input_memory(operation, *tile) != Memory::global)
      return true;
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
  State(Semantics semantics, std::uint32_t horizon, std::string trace_name)
      : semantics(semantics),
        horizon(std::max(horizon, 1U)),
        position(horizon),
        trace_name(std::move(trace_name)) {}

  // A write's stamp is its instruction's position, and below that its place among the outputs.
  WriteStamp stamp_of(std::size_t output) const { return position * max_outputs + output; }

  void start_record() {
    flow.reads = flow.writes = 0;
    flow.other_producers.clear();
    expired = (++position - horizon + 1) * max_outputs - 1;
  }

  void add_other_producer(WriteStamp stamp) {
    if (stamp > expired)
      flow.other_producers.push_back(static_cast<std::uint32_t>(position - stamp / max_outputs));
  }

  void add_read_key(const KeyTable::Key& key, const Tile* tile) {
    if (key.number == 0) return;
    // Only views in two places can fill the list. A distance names the same producer.
    if (flow.reads == max_inputs) return add_other_producer(key.latest.stamp);
    flow.read_tiles[flow.reads] = tile;
    flow.read_keys[flow.reads++] = key.number;
  }

  void add_write_key(std::uint32_t number, const Tile* tile) {
    flow.write_tiles[flow.writes] = tile;
    flow.write_keys[flow.writes++] = number;
  }

  // Adds the producers of a read, but for `known`, which is the latest write that begins where it does.
  void read_overlapping(WriteLog& log, const Region& read, WriteStamp known) {
    log.find_producers(read, finder.footprints(), expired, found);
    for (const Write& write : found)
      if (write.stamp != known) add_other_producer(write.stamp);
  }

  void read(const Access& access, const Record& record) {
    const Range range = access.region.range;
    WriteLog& log = logs[static_cast<std::size_t>(access.memory)];
    if (access.memory == Memory::global) {
      if (!log.may_overlap(range)) return;
      const WriteStamp latest = log.youngest_at(range.first, expired);
      add_other_producer(latest);
      if (latest > expired || !log.overlaps_only_at_start(range))
        read_overlapping(log, access.region, latest);
      return;
    }
    const KeyTable::Key& key = key_read_by(access, record);
    add_read_key(key, access.tile);
    const Write& latest = key.latest;
    if (!log.may_overlap(range)) return;
    const bool covered = latest.region.plainly_covers(access.region) && key.number != 0;
    if (covered && latest.stamp == log.youngest()) return;
    if (log.overlaps_only_at_start(range) && (covered || latest.stamp <= expired)) return;
    read_overlapping(log, access.region, latest.stamp);
  }

  // Also counts the read if it is unexplained.
  const KeyTable::Key& key_read_by(const Access& access, const Record& record) {
    const KeyTable::Key& key = keys.find(access.memory, access.region.range.first);
    if (key.number == 0 && access.needs_writer) count_if_unexplained(access, record);
    return key;
  }

  std::uint32_t key_written_by(const Access& access, Opcode opcode, WriteStamp stamp) {
    const KeyTable::Written key = keys.write(access.memory, {access.region, stamp});
    if (key.reaches_further) ever_written[static_cast<std::size_t>(access.memory)].add(access.region.range);
    if (access.memory == Memory::mat && engine_of(opcode) == EngineKind::vec) copied_to_mat = true;
    return key.number;
  }

  [[gnu::noinline]] void count_if_unexplained(const Access& access, const Record& record) {
    if (ever_written[static_cast<std::size_t>(access.memory)].overlaps(access.region.range)) return;
    if (findings.unexplained_reads++ > 0) return;
    findings.first_unexplained = {record.line, access.region.range.first, record.operation->opcode,
                                  access.memory, likely_cause(access, record)};
  }

  UnexplainedRead::Cause likely_cause(const Access& access, const Record& record) {
    using enum UnexplainedRead::Cause;
    // Records made from a program lack no instruction.
    if (keys.empty() || record.program_line != 0) return filled_outside;
    const bool inferred_for_cube = access.tile->type == TileType::absent &&
                                   (access.memory == Memory::left || access.memory == Memory::right);
    const bool copy_went_to_mat =
        copied_to_mat && keys.find(Memory::mat, access.region.range.first).number != 0;
    return inferred_for_cube && copy_went_to_mat ? wrong_memory : missing_writer;
  }

  void follow_standard(const Record& record) {
    const Opcode opcode = record.operation->opcode;
    std::size_t output = 0;
    const auto write = [&](const Access& access) {
      if (output == max_outputs) refuse_outputs(record);
      const WriteStamp stamp = stamp_of(output++);
      if (access.memory != Memory::global) add_write_key(key_written_by(access, opcode, stamp), access.tile);
      logs[static_cast<std::size_t>(access.memory)].add({access.region, stamp}, expired);
    };
    finder.next(*record.operation, [&](const Access& access) { read(access, record); }, write);
    if (opcode == Opcode::TPOP || opcode == Opcode::TPUSH) follow_queue(*record.operation);
  }

  [[gnu::noinline]] void follow_queue(const Operation& operation) {
    if (operation.opcode == Opcode::TPUSH) {
      last_push = stamp_of(0);
      if (operation.fifo != nullptr) pushes.add(*operation.fifo, operation.unit, last_push, expired);
    } else if (operation.fifo != nullptr) {
      pushes.for_each_push(*operation.fifo, [&](WriteStamp push) { add_other_producer(push); });
    } else if (flow.writes > 0) {
      add_other_producer(last_push);
    }
  }

  [[noreturn, gnu::noinline]] void refuse_outputs(const Record& record) const {
    throw Error(
        trace_name, record.line,
        fmt::format("output_tiles: the limit is {}, counting twice each view that may be in two places",
                    max_outputs));
  }

  [[gnu::noinline, gnu::flatten]] void follow_frozen(const Record& record) {
    const Operation& operation = *record.operation;
    // Unexplained reads are a fact of the trace, so they are counted here too.
    finder.next(
        operation,
        [&](const Access& access) {
          if (access.memory != Memory::global) key_read_by(access, record);
        },
        [&](const Access& access) {
          if (access.memory != Memory::global) key_written_by(access, operation.opcode, 0);
        });

    if (engine_of(operation.opcode) == EngineKind::scalar) return;
    if (operation.opcode != Opcode::TLOAD)
      for (const Tile* tile : operation.inputs)
        add_read_key(frozen_keys.find(named_memory(*tile), tile->address), tile);
    if (is_store(operation.opcode)) return;
    for (const Tile* tile : operation.outputs)
      add_write_key(frozen_keys.write(named_memory(*tile), {{{tile->address, tile->address}}}).number, tile);
  }

  void watch_addresses(const Operation& operation) {
    if (only_binds_addresses(operation.opcode)) return;
    saw_address = has_on_chip_address(operation);
    saw_collision = saw_collision || has_unlike_inputs_in_one_memory(operation);
  }

  Semantics semantics;
  std::uint32_t horizon;
  std::uint64_t position;  // starts at the horizon, so that stamp 0 has always expired
  std::string trace_name;
  bool saw_address = false, saw_collision = false, copied_to_mat = false;
  WriteStamp expired = 0, last_push = 0;
  AccessFinder finder;
  Flow flow;
  KeyTable keys, frozen_keys;
  std::array<WriteLog, memory_count> logs;
  std::array<WrittenBytes, memory_count> ever_written;
  Pushes pushes;
  std::vector<Write> found;  // kept between reads for its memory
  RestartDetector ids;
  Findings findings{.cores = 1};
};

DataFlow::DataFlow(Semantics semantics, std::uint32_t horizon, std::string trace_name)
    : state_(std::make_unique<State>(semantics, horizon, std::move(trace_name))) {}
DataFlow::DataFlow(DataFlow&&) noexcept = default;
DataFlow::~DataFlow() = default;

[[gnu::flatten]] const Flow& DataFlow::next(const Record& record) {
  State& state = *state_;
  Flow& flow = state.flow;
  state.start_record();
  if (state.ids.restarts_at(record.sequence) && state.findings.restarts++ == 0)
    state.findings.first_restart_line = record.line;
  if (!state.saw_address) state.watch_addresses(*record.operation);
  if (state.semantics == Semantics::standard)
    state.follow_standard(record);
  else
    state.follow_frozen(record);
  if (record.annotations != nullptr)
    for (const std::uint64_t distance : record.annotations->dependencies)
      if (distance < state.horizon) flow.other_producers.push_back(static_cast<std::uint32_t>(distance));
  return flow;
}

Findings DataFlow::findings() const {
  Findings findings = state_->findings;
  findings.cores_without_addresses = state_->saw_collision && !state_->saw_address ? 1 : 0;
  return findings;
}

}  // namespace gfsim::pto
