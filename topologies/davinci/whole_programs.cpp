// Decoding a whole trace at once.
#include <array>
#include <optional>

#include "support/pipeline.h"
#include "topologies/davinci/program.h"

namespace gfsim::davinci {

Program decode(const pto::Trace& trace, pto::Semantics semantics, std::uint32_t horizon) {
  Decoder decoder(trace.name, semantics, horizon);
  Program program{semantics, horizon};
  for (const auto& [block, records] : trace.blocks) decoder.decode(records, program);
  decoder.finish(program, trace.notes);
  return program;
}

Program decode(pto::Reader& reader, pto::Semantics semantics, std::uint32_t horizon) {
  return std::move(decode_under({&semantics, 1}, reader, horizon).at(semantics));
}

Programs decode_under(std::span<const pto::Semantics> semantics, pto::Reader& reader, std::uint32_t horizon) {
  Programs programs;
  std::map<pto::Semantics, Decoder> decoders;
  for (const pto::Semantics each : semantics) {
    programs[each] = {each, horizon};
    decoders.try_emplace(each, reader.name(), each, horizon);
  }
  std::array<pto::Batch, 8> batches;
  std::optional<std::size_t> expected_records;
  const auto read = [&](std::size_t slot) {
    if (!reader.next(batches[slot])) return false;
    if (!expected_records)
      expected_records = pto::expected_records(batches[slot].records.size(), reader.fraction_read());
    return true;
  };
  const auto decode = [&](std::size_t slot) {
    for (auto& [each, program] : programs) {
      decoders.at(each).decode(batches[slot].records, program);
      // Growing by doubling would touch three times the memory.
      if (program.cores.size() == 1) program.cores[0].instructions.reserve(*expected_records);
    }
    batches[slot].storage.reset();
  };
  run_pipeline({.slots = batches.size(), .produce = read, .stages = {decode}});
  for (auto& [each, program] : programs) decoders.at(each).finish(program, reader.notes());
  return programs;
}

}  // namespace gfsim::davinci
