#include "oracle/observations.h"

namespace gfsim::oracle {

Observations observe(const davinci::Timeline& timeline, std::string name) {
  Observations seen{.name = std::move(name)};
  std::size_t count = 0;
  for (const auto& [block, instructions] : timeline.cores) count += instructions.size();
  seen.rows.reserve(count);
  for (const auto& [block, instructions] : timeline.cores)
    for (const davinci::Executed& instruction : instructions)
      seen.rows.push_back({instruction, block, pto::engine_of(instruction.opcode)});
  return seen;
}

}  // namespace gfsim::oracle
