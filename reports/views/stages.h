// What the views call the time between one timestamp of an instruction and the next.
#pragma once

#include "topologies/davinci/results.h"

namespace gfsim {

struct StageSpan {
  std::string_view letter;  // Konata draws its arrows between stages with a capital X in their names
  std::string_view meaning;
};

// Span i lasts from stamp i to stamp i + 1.
inline constexpr std::array<StageSpan, davinci::stage_names.size() - 1> stage_spans{{
    {"a", "waiting for rename"},
    {"n", "waiting for dispatch"},
    {"d", "waiting to issue"},
    {"i", "waiting for the engine"},
    {"X", "executing"},
    {"c", "waiting to retire"},
}};

// The span that an instruction is in, in a cycle from its allocation on; stage_spans.size() once it retires.
inline std::size_t span_at(const davinci::Executed& instruction, Time cycle, std::size_t earliest = 0) {
  while (earliest < stage_spans.size() && instruction.stamps[earliest + 1] <= cycle) ++earliest;
  return earliest;
}

// Finds an instruction's place in davinci::lanes_of.
class LaneIndex {
 public:
  explicit LaneIndex(const davinci::Config& config) {
    for (std::size_t kind = 1; kind < first_.size(); ++kind)
      first_[kind] = first_[kind - 1] + config[davinci::lane_count_keys[kind - 1]];
  }
  std::size_t operator()(const davinci::Executed& instruction) const {
    return first_[static_cast<std::size_t>(pto::engine_of(instruction.opcode))] + instruction.lane;
  }

 private:
  std::array<std::size_t, pto::engine_names.size()> first_{};
};

}  // namespace gfsim
