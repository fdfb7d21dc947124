// The options that choose a machine and a trace, the same in every command.
#pragma once

#include "cli/command.h"
#include "cli/launch_options.h"
#include "cli/machine_options.h"
#include "topologies/davinci/config.h"

namespace gfsim::cli {

struct ConfigOptions {
  Options options();
  // The file that `--config` names, local or shipped; empty for the defaults.
  std::string path() const;
  // Applies `--set`, and tells the user of changes that have no effect.
  davinci::Config load() const;
  // "config: <path>\n"
  std::string heading() const;

  std::string name;
  std::vector<std::string> assignments;
};

struct TraceOption {
  // `--trace`, and the options of a program's launch.
  Options options(bool required = true);
  std::unique_ptr<pto::Reader> open() const { return launching.open(path()); }
  pto::Launch launch() const { return launching.launch(); }
  std::string path() const;
  // "trace: <path>\n"
  std::string heading() const;

  std::string name;
  LaunchOptions launching;
};

}  // namespace gfsim::cli
