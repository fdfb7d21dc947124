// What following a trace shows about the trace itself. Users hear of it beside every result.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "traces/flow/memory.h"

namespace gfsim::pto {

// A read of an on-chip tile that no earlier instruction of its core wrote.
struct UnexplainedRead {
  enum class Cause : std::uint8_t { missing_writer, filled_outside, wrong_memory };

  std::uint64_t line = 0, address = 0;
  Opcode opcode{};
  Memory memory = Memory::unnamed;
  Cause likely_cause = Cause::missing_writer;
};

// Of one core, or the sum over a trace's cores.
struct Findings {
  Findings& operator+=(const Findings& other);
  // A sentence or two for each kind of finding.
  std::vector<std::string> notes(const std::string& trace_name) const;

  std::uint64_t cores = 0;
  std::uint64_t cores_without_addresses = 0;  // whose tile addresses look as if they were never recorded
  std::uint64_t unexplained_reads = 0;
  UnexplainedRead first_unexplained;
  std::uint64_t restarts = 0, first_restart_line = 0;  // of sequence_id, within a block
};

}  // namespace gfsim::pto
