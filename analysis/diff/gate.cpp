#include "analysis/diff/gate.h"

#include <fmt/format.h>

#include <algorithm>

namespace gfsim::analysis {

std::vector<std::string> unasked_differences(const Diff& diff, const Asked& asked) {
  const auto is_allowed = [&](std::string_view key) {
    return std::ranges::any_of(asked.allowed, [&](const std::string& name) {
      return name == any_difference || key == name || key.starts_with(name + ".");
    });
  };
  std::vector<std::string> differences;
  for (const ConfigChange& change : diff.config) {
    if (std::ranges::count(asked.keys, change.key) > 0 || is_allowed(change.key)) continue;
    differences.push_back(
        fmt::format("{} {} -> {} (--allow {})", change.key, change.before, change.after, change.key));
  }
  if (is_allowed(model_difference)) return differences;
  const RunOutline &before = diff.before, &after = diff.after;
  // Fingerprints changed after release 0.1.0, which named no model in its summaries.
  const bool comparable = !before.fingerprint.empty() && !after.fingerprint.empty() &&
                          before.model.empty() == after.model.empty();
  if (comparable && diff.config.empty() && before.fingerprint != after.fingerprint) {
    differences.push_back(fmt::format(
        "the same config gives another machine, as after a change to the graph or to gfsim (--allow {})",
        model_difference));
  }
  if (before.settings.empty() != after.settings.empty() && !asked.names_machine)
    differences.push_back(fmt::format(
        "one side does not say what machine it ran on (--config, or --allow {})", model_difference));
  return differences;
}

}  // namespace gfsim::analysis
