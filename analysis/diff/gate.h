// Whether two runs can be held against each other, when at least one is known only from its summary.
#pragma once

#include "analysis/diff/diff.h"

namespace gfsim::analysis {

// What `Asked::allowed` takes beside keys.
inline constexpr std::string_view any_difference = "all", model_difference = "model";

// The differences between the machines that the user meant.
struct Asked {
  std::vector<std::string> keys = {};     // that were set for the second run
  std::vector<std::string> allowed = {};  // keys, tables of keys, or one of the two words above
  bool names_machine = false;             // whether a config or a graph was given for the second run
};

// A phrase for each other difference. A cycle count says nothing about a kernel unless there is none.
std::vector<std::string> unasked_differences(const Diff& diff, const Asked& asked);

}  // namespace gfsim::analysis
