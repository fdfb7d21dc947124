// Fits config keys to measured times with few simulations. Each round measures how every point's time follows
// each key, and lets an optimizer find the best step on those slopes; a simulation then judges the step.
#pragma once

#include "sweep/calibration/points.h"

namespace gfsim::calibration {

struct FitOptions {
  std::vector<std::string> keys;
  std::uint64_t rounds = 6;
  bool leaves_out = true;
  BackendChoice backend = prebuilt;
  std::function<void(std::uint64_t simulations)> on_progress = {};  // from one thread at a time
};

struct Fit {
  Config config;
  // Microseconds for each point: under `config`, and under a fit that did not see the point's family. The
  // second is empty if there is only one family.
  std::vector<double> predicted = {}, left_out = {};
  // By family: the keys that no other family's times depend on. Leaving it out cannot test those.
  ByName<std::vector<std::string>> untested = {};
  std::vector<std::string> without_effect = {};
  std::uint64_t simulations = 0;
};

// An Error unless each is a number of the model, named once, that the points do not set themselves.
void check_keys(const Config& config, const std::vector<std::string>& keys, std::span<const Point> points);
Fit fit(const Config& start, std::span<const Experiment> experiments, const FitOptions& options);

}  // namespace gfsim::calibration
