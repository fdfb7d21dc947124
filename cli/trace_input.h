// The trace that a `gfsim trace` command reads.
#pragma once

#include <string>

#include "cli/command.h"
#include "support/error.h"
#include "support/resources.h"

namespace gfsim::cli {

// It is given as the first argument, or with --trace as to the other commands.
class TraceInput {
 public:
  Option argument() {
    return {"input", &argument_, "TRACE", "A trace in any format, - for standard input, or a shipped one"};
  }
  Option option() { return {"--trace", &option_, "TRACE", "The same, as an option"}; }

  std::string path() const {
    if (argument_.empty() == option_.empty()) throw Error("name one trace to read (see --help)");
    return local_or_shipped(argument_ + option_, "traces");
  }

 private:
  std::string argument_, option_;
};

}  // namespace gfsim::cli
