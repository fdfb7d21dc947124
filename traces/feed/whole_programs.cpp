// Decoding a whole trace at once.
#include <algorithm>
#include <array>
#include <optional>

#include "support/threads/pipeline.h"
#include "traces/feed/program.h"

namespace gfsim::pto {

void append(Program& whole, const Program& part, std::size_t expected_records) {
  for (const CoreProgram& more : part.cores) {
    auto core = std::ranges::lower_bound(whole.cores, more.block, {}, &CoreProgram::block);
    if (core == whole.cores.end() || core->block != more.block) core = whole.cores.insert(core, {more.block});
    // Growing by doubling would touch three times the memory.
    if (core->instructions.empty() && whole.cores.size() == 1 && part.cores.size() == 1)
      core->instructions.reserve(expected_records);
    core->instructions.insert(core->instructions.end(), more.instructions.begin(), more.instructions.end());
    core->operands.insert(core->operands.end(), more.operands.begin(), more.operands.end());
  }
}

Producers producers_of(const CoreProgram& code, std::uint32_t horizon) {
  Producers producers;
  std::span<const std::uint32_t> rest = code.operands;
  for (const Instruction& instruction : code.instructions) {
    const std::size_t keys = instruction.reads + std::size_t{2} * instruction.writes;
    producers.add(rest.first(instruction.reads), rest.subspan(instruction.reads, instruction.writes),
                  rest.subspan(keys, instruction.distances), horizon);
    rest = rest.subspan(keys + instruction.distances);
  }
  return producers;
}

Program decode(const Trace& trace, Semantics semantics, std::uint32_t horizon) {
  Decoder decoder(trace.name, semantics, horizon);
  Program program{semantics, horizon};
  for (const auto& [block, records] : trace.blocks) decoder.decode(records, program);
  decoder.finish(program, trace.notes);
  return program;
}

Program decode(Reader& reader, Semantics semantics, std::uint32_t horizon) {
  return std::move(decode_under({&semantics, 1}, reader, horizon).at(semantics));
}

Programs decode_under(std::span<const Semantics> semantics, Reader& reader, std::uint32_t horizon) {
  Programs programs;
  std::map<Semantics, Decoder> decoders;
  for (const Semantics each : semantics) {
    programs[each] = {each, horizon};
    decoders.try_emplace(each, reader.name(), each, horizon);
  }
  std::array<Batch, 8> batches;
  std::optional<std::size_t> expected;
  const auto read = [&](std::size_t slot) {
    if (!reader.next(batches[slot])) return false;
    if (!expected) expected = expected_records(batches[slot].records.size(), reader.fraction_read());
    return true;
  };
  const auto decode = [&](std::size_t slot) {
    for (auto& [each, program] : programs) {
      decoders.at(each).decode(batches[slot].records, program);
      // Growing by doubling would touch three times the memory.
      if (program.cores.size() == 1) program.cores[0].instructions.reserve(*expected);
    }
    batches[slot].storage.reset();
  };
  run_pipeline({.slots = batches.size(), .produce = read, .stages = {decode}});
  for (auto& [each, program] : programs) decoders.at(each).finish(program, reader.notes());
  return programs;
}

}  // namespace gfsim::pto
