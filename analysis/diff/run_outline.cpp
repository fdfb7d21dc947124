#include "analysis/diff/run_outline.h"

#include "sim/graph_json.h"
#include "sim/model.h"

namespace gfsim::analysis {
namespace {

// Empty if the run has no such key.
std::optional<std::string> setting_in(const RunOutline& run, const std::string& key) {
  if (const auto found = run.settings.find(key); found != run.settings.end()) return found->second;
  if (run.config && run.config->find(key) != nullptr) return run.config->text(key);
  return std::nullopt;
}

// Five widths that all went with the key that sets them are one change.
void fold_followers(std::vector<ConfigChange>& changes, const Config& before) {
  const Config plain = with_settings(Config(before.shared_model()), [&] {
    std::map<std::string, std::string> settings;
    for (const Setting& setting : before.settings()) settings[setting.key] = setting.text;
    return settings;
  }());
  std::vector<std::string> folded;
  for (ConfigChange& leader : changes) {
    if (plain.spec_of(leader.key).follows) continue;
    const Config moved = Config(plain).set_text(leader.key, leader.after);
    for (const ConfigChange& other : changes) {
      if (other.key != leader.key && moved.text(other.key) == other.after)
        leader.followers.push_back(other.key);
    }
    folded.insert(folded.end(), leader.followers.begin(), leader.followers.end());
  }
  std::erase_if(changes,
                [&](const ConfigChange& change) { return std::ranges::count(folded, change.key) > 0; });
}

}  // namespace

RunOutline outline_of(const RecordedRun& run) {
  const RunResult& result = run.result;
  RunOutline outline{.cycles = result.cycles,
                     .records = result.records,
                     .warnings = result.warnings(),
                     .model = run.config().model().name,
                     .fingerprint = fingerprint(*result.graph),
                     .config = run.config()};
  if (!result.of_trace) outline.records = 0;
  for (const TerminalTraffic& source : result.sources) outline.records += result.of_trace ? 0 : source.tokens;
  for (std::size_t i = 0; i < pto::opcodes.size(); ++i) {
    if (result.opcode_counts[i] > 0)
      outline.opcode_counts.emplace(pto::opcodes[i].name, result.opcode_counts[i]);
  }
  for (const Setting& setting : run.config().settings()) outline.settings[setting.key] = setting.text;
  for (const auto& [cause, cycles] : run.path.causes) outline.causes[cause.name] += cycles;
  return outline;
}

Config with_settings(Config config, const std::map<std::string, std::string>& settings) {
  for (const bool followers : {false, true}) {
    for (const auto& [key, text] : settings) {
      const KeySpec& spec = config.spec_of(key);
      const bool is_listed_only_if_given = spec.name != key;
      if (static_cast<bool>(spec.follows) == followers &&
          (is_listed_only_if_given || config.text(key) != text))
        config.set_text(key, text);
    }
  }
  return config;
}

std::vector<ConfigChange> config_changes(const RunOutline& before, const RunOutline& after) {
  if (!before.model.empty() && !after.model.empty() && before.model != after.model)
    return {{std::string(model_key), before.model, after.model}};
  std::map<std::string, std::string> keys = before.settings;
  keys.insert(after.settings.begin(), after.settings.end());
  std::vector<ConfigChange> changes;
  for (const auto& entry : keys) {
    const auto was = setting_in(before, entry.first), now = setting_in(after, entry.first);
    if (was && now && was != now) changes.push_back({entry.first, *was, *now});
  }
  if (before.config && after.config && before.config->shared_model() == after.config->shared_model())
    fold_followers(changes, *before.config);
  return changes;
}

}  // namespace gfsim::analysis
