// Runs of the model as the comparator sees them.
#pragma once

#include "oracle/compare.h"
#include "tests/topologies/runs.h"

namespace gfsim::test {

inline oracle::Observations observed(const davinci::Config& config, const pto::Trace& trace) {
  davinci::Timeline timeline;
  const auto horizon = static_cast<std::uint32_t>(config[davinci::Key::rob_entries]);
  davinci::run(config, davinci::decode(trace, config.semantics(), horizon), {.listeners = {&timeline}});
  return oracle::observe(timeline, "model");
}

inline std::uint64_t differences_in(const oracle::Comparison& comparison, const std::string& check) {
  const auto found = std::ranges::find(comparison.checks, check, &oracle::Check::name);
  REQUIRE(found != comparison.checks.end());
  return found->differences;
}

}  // namespace gfsim::test
