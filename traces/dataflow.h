// The data-flow pass: which keys each instruction reads and writes, and which instructions it waits for.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "traces/record.h"

namespace gfsim::pto {

// Whether the instruction reads its first output as well as writing it, under standard semantics.
inline bool reads_first_output(const Operation& operation) {
  return operation.inputs.size() < info_of(operation.opcode).reads_output.input_limit;
}

// Keys are numbered from 1 in the order of their first write. Distances count back in program order.
struct Flow {
  // Reads of keys that were written before, in operand order; an output that is read comes last.
  std::array<std::uint32_t, max_inputs> read_keys{};
  std::array<std::uint32_t, max_outputs> write_keys{};  // tagged writes, in operand order
  std::uint8_t reads = 0, writes = 0;
  std::uint16_t keyed_inputs = 0, keyed_outputs = 0;  // bit i: operand i is in the list above
  // Distances, unordered and perhaps repeated, to the producers that tags do not cover: nested ranges,
  // Global, TPUSH, explicit dependencies.
  std::vector<std::uint32_t> other_producers;
};

// Follows one core. Producers `horizon` or more instructions back are left out.
class DataFlow {
 public:
  DataFlow(Semantics semantics, std::uint32_t horizon);
  DataFlow(DataFlow&&) noexcept;
  ~DataFlow();

  // The flow of the core's next record, valid until the next call.
  const Flow& next(const Record& record);
  // Whether the records so far look as if their tile addresses were never recorded.
  bool addresses_look_unrecorded() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gfsim::pto
