#pragma once

#include "backends/run/run.h"
#include "tests/harness/catch.h"
#include "tests/topologies/random_config.h"
#include "traces/generate.h"

namespace gfsim::test {

// The positions of DavinciOO's stages among a token's stamps.
namespace stage {
inline constexpr std::size_t alloc = 0, rename = 1, dispatch = 2, issue = 3, start = 4, complete = 5,
                             retire = 6, count = 7;
}

struct TimedRun {
  RunResult result;
  Timeline timeline;
};

inline TimedRun timed_run(const Config& config, const std::string& trace, BackendChoice backend = prebuilt) {
  TimedRun run;
  run.result =
      gfsim::run(config, *pto::open_trace_text(trace, "trace"),
                 {.backend = std::move(backend), .listeners = {&run.timeline}, .meter_everything = true});
  return run;
}

inline Workload workload_of(const std::string& text) {
  return Workload::of_trace(
      std::make_shared<const pto::Trace>(pto::load_trace(*pto::open_trace_text(text, "trace"))));
}

inline std::string random_trace(std::uint64_t seed, std::uint64_t records) {
  const auto kernels = std::array{"random-dense", "random-mixed", "random-wild"};
  return pto::generate_trace({.kernel = kernels[seed % kernels.size()], .records = records, .seed = seed});
}

}  // namespace gfsim::test
