#include "topologies/davinci/reference/differences.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"
#include "topologies/davinci/model.h"

namespace gfsim::davinci {

std::vector<std::string> make_like_reference(Config& config) {
  if (config.find("model.semantics") == nullptr || config.find("chip.groups") != nullptr)
    throw Error(
        "the reference simulator is a DavinciOO core, and this machine is not; compare it with --expected");
  config.set("model.semantics=frozen");
  std::vector<std::string> notes;
  if (config["scalar.count"] > 1)
    notes.emplace_back(
        "the reference misroutes instructions when scalar.count is above 1, so expect differences");
  if (has_sized_prices(config))
    notes.emplace_back("the reference has only the davincioo-v1 prices, so expect differences");
  constexpr auto ours_alone =
      std::to_array<std::string_view>({"rob.retire_width", "rename.tile_bytes", "dispatch.",
                                       "issue_queue.policy", "completion.", "opcode.", "engine."});
  for (const Setting& setting : config.settings()) {
    const bool is_changed = setting.key != setting.spec->name || config[setting.key] != setting.spec->initial;
    if (is_changed && std::ranges::any_of(
                          ours_alone, [&](std::string_view start) { return setting.key.starts_with(start); }))
      notes.push_back(fmt::format("the reference has no {}, so expect differences", setting.key));
  }
  return notes;
}

}  // namespace gfsim::davinci
