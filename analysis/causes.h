// The names of the causes on a critical path: the graph's own, or else made of those of its parts.
#pragma once

#include <unordered_map>

#include "analysis/critical_path.h"
#include "backends/run/result.h"
#include "sim/waits/event_log.h"

namespace gfsim::analysis {

// Gives each distinct cause a number.
class CauseTable {
 public:
  explicit CauseTable(const RunResult& run) : run_(run) {}

  // A wait in which no lane served the token. `lane` is the token's own.
  std::uint32_t of_wait(Wait wait, std::uint16_t lane);
  // One of the three kinds in which a lane did.
  std::uint32_t of_service(Cause::Kind kind, std::uint16_t lane, pto::Opcode opcode);

  std::vector<CauseCycles> causes;
  std::set<std::string> keys;  // of every wait that was asked for

 private:
  Cause describe(Wait wait, std::uint16_t lane) const;
  std::uint32_t number_of(Word key, auto&& describe);

  const RunResult& run_;
  std::unordered_map<Word, std::uint32_t> numbers_;
  std::map<std::string, std::uint32_t> numbers_by_name_;
};

}  // namespace gfsim::analysis
