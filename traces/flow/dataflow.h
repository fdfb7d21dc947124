// The data-flow pass: which keys each instruction reads and writes, and which instructions it waits for.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "traces/flow/findings.h"
#include "traces/record.h"

namespace gfsim::pto {

// A key is an on-chip memory and an address in it, which a core renames. Keys are numbered from 1 in the
// order of their first write.
struct Flow {
  // Reads of keys that were written before, in operand order; outputs that are read come last.
  std::array<std::uint32_t, max_inputs> read_keys{};
  std::array<std::uint32_t, max_outputs> write_keys{};  // in operand order
  // The operand behind each of those.
  std::array<const Tile*, max_inputs> read_tiles{};
  std::array<const Tile*, max_outputs> write_tiles{};
  std::uint8_t reads = 0, writes = 0;
  // How many instructions back the producers are that keys do not cover: overlapping ranges, Global,
  // TPUSH, explicit dependencies. They are unordered, and may repeat.
  std::vector<std::uint32_t> other_producers;
};

// Follows one core. Producers `horizon` or more instructions back are left out.
class DataFlow {
 public:
  DataFlow(Semantics semantics, std::uint32_t horizon, std::string trace_name = "trace");
  DataFlow(DataFlow&&) noexcept;
  ~DataFlow();

  // The flow of the core's next record, valid until the next call.
  const Flow& next(const Record& record);
  // About the records so far. They are the same under either semantics.
  Findings findings() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gfsim::pto
