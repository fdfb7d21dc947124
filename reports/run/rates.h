// A run's work over its time.
#pragma once

#include "backends/run/result.h"

namespace gfsim {

struct Rates {
  struct Link {
    std::string name;
    double bytes = 0, bytes_per_cycle = 0;
    std::optional<double> bytes_per_second = {}, share_of_peak = {};
  };
  struct Share {
    std::string name;
    double share = 0;
  };

  explicit Rates(const RunResult& result);

  std::optional<double> microseconds, tflops;  // if the graph has a clock
  std::optional<double> share_of_peak;         // of its multiply-accumulates, if it has a peak
  std::vector<Link> links;                     // `global` is all that is loaded and stored
  std::vector<Share> shares;                   // of the totals that are a share of another
  // From source to sink, in a run on tokens in which as many left as entered.
  std::optional<double> mean_latency;
};

}  // namespace gfsim
