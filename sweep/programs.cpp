#include "sweep/programs.h"

#include <array>
#include <optional>

#include "support/pipeline.h"

namespace gfsim::sweep {

Programs decode_under(std::span<const pto::Semantics> semantics, pto::Reader& reader, std::uint32_t horizon) {
  Programs programs;
  std::map<pto::Semantics, davinci::Decoder> decoders;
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

}  // namespace gfsim::sweep
