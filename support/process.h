// Running other programs. No shell is involved, so arguments stay text.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/error.h"

namespace gfsim {

// Catch this to say how to install the program.
class MissingProgram : public Error {
 public:
  explicit MissingProgram(const std::string& name) : Error("cannot find the program '" + name + "'") {}
};

struct ProcessOptions {
  std::string directory;                 // to run in; empty for ours
  std::vector<std::string> environment;  // NAME=value, over what it inherits
};

struct ProcessResult {
  int status = 0;  // 128 plus the signal's number if one ended it
  std::string out, err;
};

// The absolute path of what `run_process` would run for `name`.
std::optional<std::string> find_program(const std::string& name);

// Runs command[0] with empty input and waits for it. Failing to start it is an Error; a bad status is not.
ProcessResult run_process(const std::vector<std::string>& command, const ProcessOptions& options = {});

}  // namespace gfsim
