// As much of a run as its saved summary holds.
#pragma once

#include "analysis/record.h"

namespace gfsim::analysis {

struct RunOutline {
  Time cycles = 0;
  std::uint64_t records = 0;  // or tokens
  std::map<std::string, std::uint64_t> opcode_counts = {};
  std::map<std::string, Time> causes = {};  // of the critical path; empty in a summary of `gfsim run`
  std::vector<std::string> warnings = {};

  // A summary of another simulator, or of an earlier release, may lack any of these.
  std::string model = {}, fingerprint = {};
  std::map<std::string, std::string> settings = {};  // as `--set` takes them
  std::optional<Config> config = {};                 // the same, if the model is at hand
};

RunOutline outline_of(const RecordedRun& run);

// The config with those settings, of which only such as change it count as given. A key that its model
// lacks is an Error.
Config with_settings(Config config, const std::map<std::string, std::string>& settings);

struct ConfigChange {
  std::string key, before, after;
  std::vector<std::string> followers =
      {};                                 // keys that changed with it, since they take their default from it
  std::optional<Time> cycles_alone = {};  // of the first run with only this change, if that was simulated
};

inline constexpr std::string_view model_key = "model.topology";

// Between two models, the only change is that of `model_key`.
std::vector<ConfigChange> config_changes(const RunOutline& before, const RunOutline& after);

}  // namespace gfsim::analysis
