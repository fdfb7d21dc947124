#include "topologies/davinci/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/error.h"

namespace gfsim::davinci {
namespace {

using pto::Opcode;
using pto::Semantics;
using Tiles = std::span<const pto::Tile* const>;

std::uint64_t bytes_at(Tiles tiles, std::size_t index, Semantics semantics) {
  return index < tiles.size() ? tiles[index]->bytes(semantics) : 0;
}

// False if the multiply-accumulates overflow.
bool measure_matrices(const pto::Operation& operation, Semantics semantics, Instruction& instruction) {
  const Opcode opcode = operation.opcode;
  const Tiles inputs = operation.inputs;
  const bool standard = semantics == Semantics::standard;
  instruction.accumulates =
      opcode == Opcode::TMATMUL_ACC || opcode == Opcode::TMATMUL_MX_ACC || opcode == Opcode::TGEMV_ACC ||
      (standard && opcode == Opcode::TMATMUL_MX && !inputs.empty() && inputs[0]->traits.fractal_1024);
  const bool scaled = opcode == Opcode::TMATMUL_MX || opcode == Opcode::TMATMUL_MX_ACC ||
                      opcode == Opcode::TMATMUL_MX_BIAS || opcode == Opcode::TGEMV_MX;
  const std::size_t a = instruction.accumulates && !(standard && pto::reads_first_output(operation)) ? 1 : 0;
  const std::size_t b = a + (scaled ? 2 : 1);
  instruction.first_bytes = bytes_at(inputs, a, semantics);
  instruction.second_bytes = bytes_at(inputs, b, semantics);
  if (b >= inputs.size() || inputs[a]->shape.size() < 2 || inputs[b]->shape.size() < 2) return true;
  instruction.a_type = inputs[a]->dtype;
  const auto m = static_cast<std::uint64_t>(inputs[a]->shape[0]),
             k = static_cast<std::uint64_t>(inputs[a]->shape[1]),
             n = static_cast<std::uint64_t>(inputs[b]->shape[1]);
  if (m == 0 || k == 0 || n == 0) return true;
  std::uint64_t& macs = instruction.work;
  return !__builtin_mul_overflow(m, k, &macs) && !__builtin_mul_overflow(macs, n, &macs) &&
         macs >> work_bits == 0;
}

void measure_tiles(const pto::Operation& operation, Semantics semantics, Instruction& instruction) {
  instruction.first_bytes = bytes_at(operation.inputs, 0, semantics);
  instruction.second_bytes = bytes_at(operation.outputs, 0, semantics);
  if (operation.opcode == Opcode::TLOAD && operation.inputs.empty() && semantics == Semantics::standard) {
    instruction.first_bytes = instruction.second_bytes;
  }
  instruction.work = std::max(instruction.first_bytes, instruction.second_bytes);
  const auto widen_by = [&](Tiles tiles) {
    for (std::size_t i = 1; i < tiles.size(); ++i)
      instruction.work = std::max(instruction.work, tiles[i]->bytes(semantics));
  };
  widen_by(operation.inputs);
  widen_by(operation.outputs);
}

void append_flow(const pto::Flow& flow, Instruction& instruction, std::vector<std::uint32_t>& operands) {
  instruction.reads = flow.reads;
  instruction.writes = flow.writes;
  instruction.distances = static_cast<std::uint32_t>(flow.other_producers.size());
  for (std::size_t i = 0; i < flow.reads; ++i) operands.push_back(flow.read_keys[i]);
  for (std::size_t i = 0; i < flow.writes; ++i) operands.push_back(flow.write_keys[i]);
  for (const std::uint32_t distance : flow.other_producers) operands.push_back(distance);
}

[[noreturn, gnu::noinline]] void refuse_product(const std::string& trace_name, const pto::Record& record) {
  throw Error(trace_name, record.line,
              fmt::format("input_tiles: the price overflows: a product of these shapes takes 2^{} or more "
                          "multiply-accumulates",
                          work_bits));
}

}  // namespace

void measure(const pto::Record& record, Semantics semantics, const std::string& trace_name,
             Instruction& instruction) {
  const pto::Operation& operation = *record.operation;
  instruction.sequence = record.sequence;
  instruction.issue_time = record.annotations != nullptr ? record.annotations->issue_time : 0;
  instruction.opcode = operation.opcode;
  instruction.fault = operation.fault;
  const pto::EngineKind engine = pto::engine_of(operation.opcode);
  if (engine == pto::EngineKind::cube && !measure_matrices(operation, semantics, instruction))
    refuse_product(trace_name, record);
  if (engine == pto::EngineKind::vec || engine == pto::EngineKind::tma)
    measure_tiles(operation, semantics, instruction);
}

Decoder::Decoder(std::string trace_name, Semantics semantics, std::uint32_t horizon)
    : trace_name_(std::move(trace_name)), semantics_(semantics), horizon_(horizon) {}

[[gnu::noinline]] Decoder::Core& Decoder::core_in(Program& program, std::uint32_t block) {
  auto found = cores_.find(block);
  if (found == cores_.end()) found = cores_.emplace(block, Core{pto::DataFlow(semantics_, horizon_)}).first;
  Core& core = found->second;
  if (std::exchange(core.round, round_) != round_) {
    core.position = program.cores.size();
    if (spare_.empty()) spare_.emplace_back();
    program.cores.emplace_back(std::move(spare_.back())).block = block;
    spare_.pop_back();
  }
  return core;
}

[[gnu::flatten]] void Decoder::decode(std::span<const pto::Record> records, Program& program) {
  program.semantics = semantics_;
  program.horizon = horizon_;
  for (auto record = records.begin(); record != records.end();) {
    Core& core = core_in(program, record->block);
    CoreProgram& code = program.cores[core.position];
    if (code.instructions.empty() && records.back().block == code.block && record == records.begin()) {
      code.instructions.reserve(records.size());
    }
    for (; record != records.end() && record->block == code.block; ++record) {
      Instruction& instruction = code.instructions.emplace_back();
      measure(*record, semantics_, trace_name_, instruction);
      append_flow(core.flow.next(*record), instruction, code.operands);
    }
  }
}

void Decoder::start_over(Program& program) {
  // Keeping the memory of many cores would let each grow to the size of a whole batch.
  constexpr std::size_t max_kept = 32;
  for (CoreProgram& code : program.cores) {
    code.instructions.clear();
    code.operands.clear();
    if (spare_.size() < max_kept) spare_.push_back(std::move(code));
  }
  program.cores.clear();
  ++round_;
}

void Decoder::finish(Program& program, std::vector<std::string> reader_notes) const {
  std::ranges::sort(program.cores, {}, &CoreProgram::block);
  program.notes = std::move(reader_notes);
  for (std::string& note : notes()) program.notes.push_back(std::move(note));
}

std::vector<std::string> Decoder::notes() const {
  const auto unrecorded = std::ranges::count_if(
      cores_, [](const auto& core) { return core.second.flow.addresses_look_unrecorded(); });
  if (unrecorded == 0) return {};
  return {
      fmt::format("{}: tile addresses were not recorded: every on-chip address is 0 in {} of {} cores, so "
                  "the data flow is lost "
                  "and the cycles are those of the trace as written, not of the kernel. To record them, bind "
                  "each tile to its "
                  "own address with TASSIGN, and trace the kernel again with a current pto-isa CPU simulator "
                  "(-D__CPU_SIM -DPTO_CPU_SIM_TRACE_MODE=1)",
                  trace_name_, unrecorded, cores_.size())};
}

}  // namespace gfsim::davinci
