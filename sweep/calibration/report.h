// A config's error on measured times, for people and for programs.
#pragma once

#include "sweep/calibration/fit.h"

namespace gfsim::calibration {

// `result` may be of no fit: a config and its predictions. `start` and `keys` are what a fit began with.
std::string report_text(std::span<const Point> points, const Fit& result, const Config& start,
                        const std::vector<std::string>& keys);
std::string report_json(std::span<const Point> points, const Fit& result,
                        const std::vector<std::string>& keys);
// The config as TOML, under a line that names the fitted keys.
std::string fitted_toml(const Fit& result, const std::vector<std::string>& keys);

}  // namespace gfsim::calibration
