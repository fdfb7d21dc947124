// Holds two observation streams of one run against each other, with no offsets or tolerance.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "oracle/observations.h"

namespace gfsim::oracle {

struct Check {
  std::string name;
  std::uint64_t compared = 0, differences = 0;
};

using ComparedValue = std::variant<std::uint64_t, std::string>;

struct ProducerTimes {
  std::uint32_t position = 0;
  std::uint64_t sequence = 0;
  pto::Opcode opcode{};
  std::array<std::optional<Time>, 2> complete;
};

// Arrays of two are in the order of Comparison::sides.
struct Divergence {
  struct Record {
    std::uint32_t position = 0;
    pto::Opcode opcode{};
    std::uint64_t line = 0;
  };
  Time cycle = 0;
  std::uint32_t block = 0;
  std::uint64_t sequence = 0;
  std::optional<Record> record;  // absent if the trace has no such instruction
  std::string stage;             // in which it shows
  std::string field;             // "cycle", "opcode", "engine", "lane", "instruction" or "value"
  std::array<ComparedValue, 2> values;
  std::vector<ProducerTimes> producers;
};

struct StreamTotals {
  std::string name;
  std::uint64_t records = 0;
  Time cycles = 0;
  std::uint64_t early_starts = 0;  // instructions that started before their data existed
  std::uint64_t wrong_values = 0;  // those, and all that depend on them
};

struct Comparison {
  bool matches() const;

  std::array<StreamTotals, 2> sides;
  bool values_only = false;  // the second side is then program order, which has no cycles
  std::vector<Check> checks;
  bool of_trace = true, has_values = true;  // as the subject
  std::optional<Divergence> first;          // the earliest; absent if at most the stated totals differ
};

// Wrong values that both streams share are counted, and are no difference.
Comparison compare(const Subject& subject, const Observations& ours, const Observations& theirs);
// Holds one stream's architectural values against those of program order. The subject must have values.
Comparison check_values(const Subject& subject, const Observations& ours);

}  // namespace gfsim::oracle
