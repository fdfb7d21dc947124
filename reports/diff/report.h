// A diff for people and as JSON.
#pragma once

#include "analysis/diff/diff.h"

namespace gfsim {

// `heading` follows the verdict, and names the inputs.
std::string diff_text(const analysis::Diff& diff, std::string_view heading = "");
std::string diff_json(const analysis::Diff& diff);
// In its place, if the first (0) or the second (1) run deadlocked.
std::string unfinished_diff_json(std::size_t side, const RunResult& result);

}  // namespace gfsim
