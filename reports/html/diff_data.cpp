#include <fmt/format.h>

#include "analysis/change_text.h"
#include "analysis/diff/diff.h"
#include "reports/html/run_data.h"
#include "support/text.h"

namespace gfsim {
namespace {

using nlohmann::ordered_json;
using BlockChanges = std::map<std::uint32_t, std::span<Highlights::Change>>;

BlockChanges mark_changes(const analysis::Diff& diff, Highlights& highlights, bool is_before) {
  BlockChanges blocks;
  for (const analysis::RecordedCore& core : highlights.run().cores)
    blocks[core.block] = highlights.changes.emplace_back(core.executed.size());
  for (const analysis::InstructionChange& change : diff.changes) {
    const std::optional<std::uint32_t>& position = is_before ? change.before : change.after;
    if (position)
      blocks.at(change.block)[*position] = {
          .group = change.group, .kind = static_cast<std::uint8_t>(static_cast<unsigned>(change.kind) + 1)};
  }
  return blocks;
}

// An alignment keeps the order, so what was neither removed nor inserted pairs off in turn.
void link_matches(std::span<Highlights::Change> before, std::span<Highlights::Change> after) {
  using enum analysis::InstructionChange::Kind;
  const auto is = [](const Highlights::Change& change, auto kind) {
    return change.kind == static_cast<unsigned>(kind) + 1;
  };
  for (std::uint32_t was = 0, now = 0; was < before.size() && now < after.size();) {
    if (is(before[was], removed)) {
      ++was;
    } else if (is(after[now], inserted)) {
      ++now;
    } else {
      before[was].counterpart = now;
      after[now++].counterpart = was++;
    }
  }
}

ordered_json group_list(std::span<const analysis::ChangeGroup> groups, std::size_t number,
                        std::string_view which, Omissions& omissions) {
  constexpr std::size_t most_groups = 200;
  if (groups.size() > most_groups) {
    omissions.push_back(
        fmt::format("lists the largest {} of {} groups of {} changes; --summary-out has them all",
                    most_groups, with_commas(groups.size()), which));
    groups = groups.first(most_groups);
  }
  return list_of(groups, [&](const analysis::ChangeGroup& group) {
    return ordered_json{{"group", number++},
                        {"title", group_title(group)},
                        {"detail", group.detail},
                        {"pathCycles", group.path_cycles},
                        {"hiddenCycles", group.hidden_cycles}};
  });
}

}  // namespace

ordered_json diff_data(const analysis::Diff& diff, std::span<Highlights> sides, Omissions& omissions) {
  if (sides.size() == 2) {
    const BlockChanges before = mark_changes(diff, sides[0], true),
                       after = mark_changes(diff, sides[1], false);
    for (const auto& [block, changes] : before) {
      if (after.contains(block)) link_matches(changes, after.at(block));
    }
  }
  const auto count = [](const analysis::CountChange& change) {
    return ordered_json{{"name", change.name}, {"before", change.before}, {"after", change.after}};
  };
  const auto key = [](const analysis::ConfigChange& change) {
    return ordered_json{
        {"key", change.key},
        {"before", change.before},
        {"after", change.after},
        {"cyclesAlone", change.cycles_alone ? ordered_json(*change.cycles_alone) : ordered_json()}};
  };
  return {{"verdict", diff.verdict},
          {"cycles", {diff.before.cycles, diff.after.cycles}},
          {"change", change_text(diff.before.cycles, diff.after.cycles)},
          {"records", {diff.before.records, diff.after.records}},
          {"warnings", ordered_json::array({diff.before.warnings, diff.after.warnings})},
          {"simulated", diff.simulated},
          {"measured", diff.measured},
          {"kinds", analysis::InstructionChange::kind_names},
          {"critical", group_list(diff.critical, 0, "critical", omissions)},
          {"hidden", group_list(diff.hidden, diff.critical.size(), "hidden", omissions)},
          {"otherCycles", diff.other_cycles},
          {"config", list_of(diff.config, key)},
          {"opcodes", list_of(diff.opcodes, count)},
          {"causes", list_of(diff.causes, count)}};
}

}  // namespace gfsim
