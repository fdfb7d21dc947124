#include "topologies/davinci/payload.h"

#include "blocks/rename/rename.h"

namespace gfsim::davinci {
namespace {

constexpr unsigned index_bits = 40;

// The first fields are the same for every config. Knowing them here makes packing several times faster.
namespace fixed {
constexpr Field opcode = Field{}.next(8), engine = opcode.next(2), a_type = engine.next(5);
constexpr Field price_class = a_type.next(4), fault = price_class.next(1);
constexpr Field first_bytes = fault.next(std::bit_width(pto::max_tile_bytes));
constexpr Field second_bytes = first_bytes.next(first_bytes.width), work = second_bytes.next(work_bits);
constexpr Field issue_time = work.next(std::bit_width(pto::max_issue_time));
}  // namespace fixed

}  // namespace

PtoInst::PtoInst(const Config& config)
    : Payload("PtoInst"),
      opcode(add("opcode", fixed::opcode.width)),
      engine(add("engine", fixed::engine.width)),
      a_type(add("a_type", fixed::a_type.width)),
      price_class(add("price_class", fixed::price_class.width)),
      fault(add("fault", fixed::fault.width)),
      first_bytes(add("first_bytes", fixed::first_bytes.width)),
      second_bytes(add("second_bytes", fixed::second_bytes.width)),
      work(add("work", fixed::work.width)),
      issue_time(add("issue_time", fixed::issue_time.width)),
      reads(add("reads", tag_bits(config[Key::tile_tags]), pto::max_inputs)),
      writes(add("writes", tag_bits(config[Key::tile_tags]), pto::max_outputs)),
      after(add("after", 1, config[Key::rob_entries])),
      index(add("id", index_bits)),
      last_key_(static_cast<std::uint32_t>(config[Key::tile_tags])) {}

const std::uint32_t* PtoInst::pack(const Instruction& instruction, const std::uint32_t* operands,
                                   std::uint64_t position, Word* token) const {
  std::array<Word, fixed::issue_time.offset / 64 + 1> head{};
  fixed::opcode.fill(head.data(), static_cast<Word>(instruction.opcode));
  fixed::engine.fill(head.data(), static_cast<Word>(pto::engine_of(instruction.opcode)));
  fixed::a_type.fill(head.data(), static_cast<Word>(instruction.a_type));
  fixed::price_class.fill(head.data(), static_cast<Word>(instruction.price_class));
  fixed::fault.fill(head.data(), instruction.fault ? 1 : 0);
  fixed::first_bytes.fill(head.data(), instruction.first_bytes);
  fixed::second_bytes.fill(head.data(), instruction.second_bytes);
  fixed::work.fill(head.data(), instruction.work);
  fixed::issue_time.fill(head.data(), instruction.issue_time);
#pragma GCC unroll 4
  for (std::size_t i = 0; i < head.size(); ++i) token[i] = head[i];
  index.fill(token, position & low_bits(index_bits));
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
