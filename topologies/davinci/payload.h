// The token that carries an instruction through the core. The feed fills its fields by name.
#pragma once

#include "sim/config.h"
#include "sim/payload/layout.h"

namespace gfsim::davinci {

struct PtoInst : Payload {
  explicit PtoInst(const Config& config);

  NamedField opcode, engine, a_type, price_class, fault, first_bytes, second_bytes, work, issue_time;
  NamedField reads, writes;  // keys, and tags once renamed
  NamedField after;          // bit i: the instruction i + 1 back is a producer that tags miss
  NamedField id;
  NamedField write_bytes;
};

}  // namespace gfsim::davinci
