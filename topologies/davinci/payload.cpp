#include "topologies/davinci/payload.h"

#include "blocks/rename/rename.h"

namespace gfsim::davinci {
namespace {

constexpr std::uint64_t tile_bytes_bits = std::bit_width(pto::max_tile_bytes);

}  // namespace

PtoInst::PtoInst(const Config& config)
    : Payload("PtoInst"),
      opcode(add("opcode", 8)),
      engine(add("engine", 2)),
      a_type(add("a_type", 5)),
      accumulates(add("accumulates", 1)),
      fault(add("fault", 1)),
      first_bytes(add("first_bytes", tile_bytes_bits)),
      second_bytes(add("second_bytes", tile_bytes_bits)),
      work(add("work", work_bits)),
      issue_time(add("issue_time", std::bit_width(pto::max_issue_time))),
      reads(add("reads", tag_bits(config[Key::tile_tags]), pto::max_inputs)),
      writes(add("writes", tag_bits(config[Key::tile_tags]), pto::max_outputs)),
      after(add("after", 1, config[Key::rob_entries])),
      index(add("index", 40)),
      last_key_(static_cast<std::uint32_t>(config[Key::tile_tags])) {}

const std::uint32_t* PtoInst::pack(const Instruction& instruction, const std::uint32_t* operands,
                                   std::uint64_t position, Word* token) const {
  opcode.fill(token, static_cast<Word>(instruction.opcode));
  engine.fill(token, static_cast<Word>(pto::engine_of(instruction.opcode)));
  a_type.fill(token, static_cast<Word>(instruction.a_type));
  accumulates.fill(token, instruction.accumulates ? 1 : 0);
  fault.fill(token, instruction.fault ? 1 : 0);
  first_bytes.fill(token, instruction.first_bytes);
  second_bytes.fill(token, instruction.second_bytes);
  work.fill(token, instruction.work);
  issue_time.fill(token, instruction.issue_time);
  index.fill(token, position & low_bits(index.width));
  // An instruction that names more keys than there are tags never gets past rename, so they can share a
  // number.
  for (std::size_t i = 0; i < instruction.reads; ++i) reads.fill(token, std::min(*operands++, last_key_), i);
  for (std::size_t i = 0; i < instruction.writes; ++i)
    writes.fill(token, std::min(*operands++, last_key_), i);
  for (std::size_t i = 0; i < instruction.distances; ++i, ++operands) {
    if (*operands < after.count) after.fill(token, 1, *operands - 1);
  }
  return operands;
}

}  // namespace gfsim::davinci
