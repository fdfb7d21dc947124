// The token that carries an instruction through the core.
#pragma once

#include "sim/layout.h"
#include "topologies/davinci/config.h"
#include "topologies/davinci/program.h"

namespace gfsim::davinci {

struct PtoInst : Payload {
  explicit PtoInst(const Config& config);

  // Fills a token of zeros from a core's `position`th instruction. Returns where the next one's operands
  // start.
  const std::uint32_t* pack(const Instruction& instruction, const std::uint32_t* operands,
                            std::uint64_t position, Word* token) const;

  NamedField opcode, engine, a_type, price_class, fault, first_bytes, second_bytes, work;  // see Instruction
  NamedField issue_time;
  NamedField reads, writes;  // keys, and tags once renamed
  NamedField after;          // bit i: the instruction i + 1 back is a producer that tags miss
  NamedField index;          // the position in its core's program, for observers

 private:
  std::uint32_t last_key_;
};

}  // namespace gfsim::davinci
