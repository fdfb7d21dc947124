// Kernel times that were measured on a chip, and the same kernels on a model of it.
#pragma once

#include "backends/run/run.h"
#include "traces/launch.h"

namespace gfsim::calibration {

struct Point {
  std::string id, family, path;
  std::string place;  // its file and line, for messages
  pto::Launch launch = {};
  std::uint32_t blocks = 0;  // if the input is a program
  Word cores = 0;            // how many blocks ran at once; 0 if it is not said
  std::vector<std::pair<std::string, std::string>> settings = {};  // how it was measured, as config keys
  double measured = 0;                                             // microseconds
};

// The manual lists the columns. Bad input is an Error with its line.
std::vector<Point> read_points(const std::string& path);

// A point whose input has been read, to be run under many configs.
class Experiment {
 public:
  Experiment(const Point& point, const Config& config);
  // A deadlock is an Error.
  RunResult run(Config config, const BackendChoice& backend) const;
  double microseconds(const Config& config, const BackendChoice& backend) const;
  const Point& point() const { return point_; }

 private:
  Config as_measured(Config config) const;

  Point point_;
  Workload workload_;
};

}  // namespace gfsim::calibration
