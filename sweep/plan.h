// A sweep as the user asks for it, in a TOML file or on the command line.
#pragma once

#include "sweep/analysis.h"

namespace gfsim::sweep {

struct Plan {
  // Bad input is an Error with file and line. Paths in the file start from its folder.
  static Plan load(const std::string& path);

  // `name` is a path from `folder`, - for standard input, or the bare name of a shipped trace.
  void add_trace(const std::string& name, const std::string& folder = "");
  // Sets a key, as in "rob.entries=128", and no longer varies it.
  void fix(const std::string& assignment);
  // Each of `more` takes the place of the plan's axis of the same key, or else comes last.
  void override_axes(const std::vector<Axis>& more);
  // Reads the config.
  Study study() const;
  // Every file that the sweep reads.
  std::vector<std::string> inputs() const;

  std::string config_path;  // empty for the defaults
  std::vector<std::string> assignments;
  std::vector<std::string> trace_names, trace_paths;
  std::vector<Axis> axes;
  Sample sample;
  Criteria criteria;
  std::vector<std::string> other_inputs;
};

}  // namespace gfsim::sweep
