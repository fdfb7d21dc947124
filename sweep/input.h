// What a sweep runs its points on: a trace, a program or tokens.
#pragma once

#include "backends/run/workload.h"
#include "traces/launch.h"

namespace gfsim::sweep {

// Keys of a program's launch, such as arg.n, with their values.
using Arguments = std::vector<std::pair<std::string, std::string>>;

struct Input {
  // A trace or a program, in a file or a stream. It is not read yet.
  static Input of_trace(std::string name, std::string path, pto::Launch launch = {},
                        bool split_cores = false);
  static Input of_token_file(const std::string& path);
  static Input of_tokens(const TokenRecipe& recipe);
  // One that the caller has made. Nothing tells it from another, so give its sweep no journal.
  static Input of(const Workload& workload);

  std::string name;  // what results call it
  // A workload that serves those graphs.
  std::function<Workload(const Arguments&, std::span<const FrozenGraph>)> open;
  // Of all that it holds, whatever its name and compression. It is called once, before `open`.
  std::function<std::string()> digest;
};

std::vector<std::string> names_of(const std::vector<Input>& inputs);

// Whether the file can be read more than once, and by another process.
bool is_stored(const std::string& path);

}  // namespace gfsim::sweep
