// The options that choose a machine and a trace, the same in every command.
#pragma once

#include "cli/command.h"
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
  Option option(bool required = true);
  std::string path() const;
  // "trace: <path>\n"
  std::string heading() const;

  std::string name;
};

Option backend_option(std::string& name);

inline Options operator+(Options first, const Options& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

}  // namespace gfsim::cli
