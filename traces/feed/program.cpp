#include "traces/feed/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/error.h"
#include "traces/flow/product.h"

namespace gfsim::pto {
namespace {

std::uint64_t bytes_of(const Tile* tile, Semantics semantics) {
  return tile != nullptr ? tile->bytes(semantics) : 0;
}

// False if the multiply-accumulates overflow.
bool measure_matrices(Tiles inputs, Semantics semantics, Instruction& instruction) {
  const Product product = product_of(instruction.opcode, inputs, semantics);
  instruction.price_class = product.accumulates ? PriceClass::accumulate : PriceClass::product;
  instruction.first_bytes = bytes_of(product.a, semantics);
  instruction.second_bytes = bytes_of(product.b, semantics);
  if (product.a != nullptr) instruction.a_type = product.a->dtype;
  if (instruction.a_type == DType::unknown && semantics == Semantics::standard)
    instruction.a_type = DType::float8;
  instruction.work = product.multiply_accumulates().value_or(~std::uint64_t{0});
  return instruction.work >> work_bits == 0;
}

void measure_tiles(const SortedTiles& tiles, Semantics semantics, Instruction& instruction) {
  const std::uint64_t first_input = tiles.inputs.empty() ? 0 : tiles.inputs[0]->bytes(semantics);
  instruction.first_bytes = first_input;
  instruction.second_bytes = tiles.outputs.empty() ? 0 : tiles.outputs[0]->bytes(semantics);
  if (instruction.opcode == Opcode::TLOAD && tiles.inputs.empty() && semantics == Semantics::standard)
    instruction.first_bytes = instruction.second_bytes;
  std::uint64_t& work = instruction.work;
  switch (info_of(instruction.opcode).size) {
    case SizeRule::zero:
      break;
    case SizeRule::in:
      work = first_input;
      break;
    case SizeRule::out:
      for (const Tile* tile : tiles.outputs) work += tile->bytes(semantics);
      break;
    case SizeRule::max:
      work = std::max(first_input, instruction.second_bytes);
      for (const Tiles side : {tiles.inputs, tiles.outputs})
        for (std::size_t i = 1; i < side.size(); ++i) work = std::max(work, side[i]->bytes(semantics));
  }
}

void append_flow(const Flow& flow, Semantics semantics, Instruction& instruction,
                 std::vector<std::uint32_t>& operands) {
  instruction.reads = flow.reads;
  instruction.writes = flow.writes;
  instruction.distances = static_cast<std::uint32_t>(flow.other_producers.size());
  for (std::size_t i = 0; i < flow.reads; ++i) operands.push_back(flow.read_keys[i]);
  for (std::size_t i = 0; i < flow.writes; ++i) operands.push_back(flow.write_keys[i]);
  for (std::size_t i = 0; i < flow.writes; ++i)
    operands.push_back(static_cast<std::uint32_t>(
        std::min<std::uint64_t>(flow.write_tiles[i]->bytes(semantics), UINT32_MAX)));
  for (const std::uint32_t distance : flow.other_producers) operands.push_back(distance);
}

[[noreturn, gnu::noinline]] void refuse_product(const std::string& trace_name, const Record& record) {
  throw Error(trace_name, record.line,
              fmt::format("input_tiles: the price overflows: a product of these shapes takes 2^{} or more "
                          "multiply-accumulates",
                          work_bits));
}

}  // namespace

void measure(const Record& record, Semantics semantics, const std::string& trace_name,
             Instruction& instruction) {
  const Operation& operation = *record.operation;
  instruction.sequence = record.sequence;
  instruction.issue_time = record.annotations != nullptr ? record.annotations->issue_time : 0;
  instruction.opcode = operation.opcode;
  instruction.fault = operation.fault;
  const OpcodeInfo& info = info_of(operation.opcode);
  instruction.price_class = info.price_class;
  if (info.engine == EngineKind::scalar) return;
  const SortedTiles tiles(operation, semantics);
  if (info.engine != EngineKind::cube)
    measure_tiles(tiles, semantics, instruction);
  else if (!measure_matrices(tiles.inputs, semantics, instruction))
    refuse_product(trace_name, record);
}

Decoder::Decoder(std::string trace_name, Semantics semantics, std::uint32_t horizon)
    : trace_name_(std::move(trace_name)), semantics_(semantics), horizon_(horizon) {}

[[gnu::noinline]] Decoder::Core& Decoder::core_in(Program& program, std::uint32_t block) {
  auto found = cores_.find(block);
  if (found == cores_.end())
    found = cores_.emplace(block, Core{DataFlow(semantics_, horizon_, trace_name_)}).first;
  Core& core = found->second;
  if (std::exchange(core.round, round_) != round_) {
    core.position = program.cores.size();
    if (spare_.empty()) spare_.emplace_back();
    program.cores.emplace_back(std::move(spare_.back())).block = block;
    spare_.pop_back();
  }
  return core;
}

[[gnu::flatten]] void Decoder::decode(std::span<const Record> records, Program& program) {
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
      OpcodeUse& use = opcodes_[static_cast<std::size_t>(instruction.opcode)];
      if (use.count++ == 0 || record->line < use.first_line) use.first_line = record->line;
      use.work += static_cast<double>(static_cast<std::int64_t>(instruction.work));
      append_flow(core.flow.next(*record), semantics_, instruction, code.operands);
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
  program.trace = overview(std::move(reader_notes));
}

void Decoder::close_cores() {
  for (const auto& [block, core] : cores_) of_closed_cores_ += core.flow.findings();
  cores_.clear();
  spare_.clear();
}

void Decoder::add_overview_of(const Decoder& other) {
  of_closed_cores_ += other.of_closed_cores_;
  for (std::size_t i = 0; i < opcodes_.size(); ++i) {
    OpcodeUse& use = opcodes_[i];
    const OpcodeUse& more = other.opcodes_[i];
    if (more.count > 0 && (use.count == 0 || more.first_line < use.first_line))
      use.first_line = more.first_line;
    use.count += more.count;
    use.work += more.work;
  }
}

TraceOverview Decoder::overview(std::vector<std::string> reader_notes) const {
  TraceOverview overview{.name = trace_name_,
                         .opcodes = opcodes_,
                         .findings = of_closed_cores_,
                         .notes = std::move(reader_notes)};
  for (const auto& [block, core] : cores_) overview.findings += core.flow.findings();
  for (std::string& note : overview.findings.notes(trace_name_)) overview.notes.push_back(std::move(note));
  return overview;
}

}  // namespace gfsim::pto
