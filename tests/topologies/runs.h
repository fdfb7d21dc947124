#pragma once

#include "tests/harness/catch.h"
#include "tests/topologies/random_config.h"
#include "topologies/davinci/run.h"
#include "traces/generate.h"

namespace gfsim::test {

struct TimedRun {
  davinci::RunResult result;
  davinci::Timeline timeline;
};

inline TimedRun timed_run(const davinci::Config& config, const std::string& trace,
                          BackendChoice backend = prebuilt) {
  TimedRun run;
  run.result =
      davinci::run(config, *pto::open_trace_text(trace, "trace"),
                   {.backend = std::move(backend), .listeners = {&run.timeline}, .meter_everything = true});
  return run;
}

inline std::string random_trace(std::uint64_t seed, std::uint64_t records) {
  const auto kernels = std::array{"random-dense", "random-mixed", "random-wild"};
  return pto::generate_trace({.kernel = kernels[seed % kernels.size()], .records = records, .seed = seed});
}

}  // namespace gfsim::test
