// The options that choose a machine, the same in every command.
#pragma once

#include "cli/command.h"
#include "sim/config.h"

namespace gfsim::cli {

// The models that `[model] topology` picks among. The first is the default.
std::vector<ModelPtr>& models();

// It goes with every `--config`. The command line binds it, so it has no target.
Option model_option();
// A TOML config for one of the models, or a Python model with its defaults.
Config load_config(const std::string& name);

struct MachineOptions {
  // `--config`, `--graph` and `--set`.
  Options options();
  // The file that `--config` or `--graph` names, local or shipped; empty for the defaults.
  std::string path() const;
  // Before `--set`.
  Config read() const;
  // Applies `--set`, and tells the user of changes that have no effect.
  Config load() const;
  // "config: <path>\n"
  std::string heading() const;

  std::string config, graph;
  std::vector<std::string> assignments;
};

Option backend_option(std::string& name);

// Applies what `option` gave.
void apply(Config& config, const std::vector<std::string>& assignments, std::string_view option = "--set");

}  // namespace gfsim::cli
