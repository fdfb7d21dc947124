// Runs of the model as the comparator sees them.
#pragma once

#include "oracle/compare.h"
#include "tests/topologies/runs.h"

namespace gfsim::test {

struct ObservedRun {
  ObservedRun(const Config& config, pto::Trace records)
      : trace(std::make_shared<const pto::Trace>(std::move(records))),
        subject(gfsim::run(config, Workload::of_trace(trace), {.listeners = {&timeline}}), trace.get()),
        ours(oracle::observe(subject, timeline, "model")) {}

  oracle::Comparison against(const oracle::Observations& theirs) const {
    return oracle::compare(subject, ours, theirs);
  }
  oracle::Comparison values() const { return oracle::check_values(subject, ours); }

  std::shared_ptr<const pto::Trace> trace;
  Timeline timeline;
  oracle::Subject subject;
  oracle::Observations ours;
};

inline std::uint64_t differences_in(const oracle::Comparison& comparison, const std::string& check) {
  const auto found = std::ranges::find(comparison.checks, check, &oracle::Check::name);
  REQUIRE(found != comparison.checks.end());
  return found->differences;
}

}  // namespace gfsim::test
