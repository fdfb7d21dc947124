// A sweep as the user asks for it, in a TOML file, on the command line or from a program.
#pragma once

#include "sweep/ranking/criteria.h"

namespace gfsim::sweep {

// Something that the user wrote, and where. What it means is known only once the model is.
struct Stated {
  // Calls `read(text)`, and puts the place before the message of an Error from it.
  void read_with(const std::function<void(const std::string&)>& read) const;

  std::string text;
  std::string place = {};  // "plan.toml:3" or "--vary"
};

struct Plan {
  // Bad input is an Error with file and line. Paths in the file start from its folder.
  static Plan load(const std::string& path);

  // `name` is a path from `folder`, - for standard input, or the bare name of a shipped trace.
  void add_trace(const std::string& name, const std::string& folder = "");
  // Sets a key, as in "rob.entries=128", and no longer varies it.
  void fix(const Stated& assignment);
  // Each of `more` takes the place of the plan's axis of the same key, or else comes last.
  void override_axes(const std::vector<Stated>& more);

  // `base` is the config or the graph that the plan names, and `traces` are the names of its inputs.
  Study study(Config base, std::vector<std::string> traces) const;
  Criteria criteria(const Study& study) const;
  // Every file that the sweep reads.
  std::vector<std::string> files() const;

  std::string config_path, graph_path;  // both empty for the defaults
  std::vector<std::string> trace_names, trace_paths;
  std::string tokens_path, launch_path;
  std::vector<Stated> assignments, axes;
  Sample sample;

  std::vector<Stated> costs;                                    // "KEY=COST"; each goes over those before
  std::vector<std::pair<std::size_t, std::string>> cost_files;  // each with the number of `costs` before it
  std::vector<Stated> weights;                                  // "TRACE=WEIGHT"
  std::optional<Margin> within;
  std::optional<double> budget;

  std::vector<std::string> other_files;
  std::vector<std::string> notes;  // for the user
};

}  // namespace gfsim::sweep
