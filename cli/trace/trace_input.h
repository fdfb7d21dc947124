// The trace that a `gfsim trace` command reads.
#pragma once

#include <string>

#include "cli/launch_options.h"
#include "support/error.h"
#include "support/resources.h"

namespace gfsim::cli {

// It is given as the first argument, or with --trace as to the other commands.
class TraceInput {
 public:
  Options options() {
    return Options{
               {"input", &argument_, "TRACE", "A trace or program, - for standard input, or a shipped one"},
               {"--trace", &option_, "TRACE", "The same, as an option"}} +
           launching_.options();
  }
  std::unique_ptr<pto::Reader> open() const { return launching_.open(path()); }
  const std::string& launch_file() const { return launching_.file(); }

  std::string path() const {
    if (argument_.empty() == option_.empty()) throw Error("name one trace to read (see --help)");
    return local_or_shipped(argument_ + option_, "traces");
  }

 private:
  std::string argument_, option_;
  LaunchOptions launching_;
};

}  // namespace gfsim::cli
