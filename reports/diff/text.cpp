#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>

#include "reports/diff/report.h"
#include "reports/run/explanation.h"

namespace gfsim {
namespace {

using analysis::ChangeGroup, analysis::ConfigChange, analysis::CountChange, analysis::Diff,
    analysis::InstructionChange, analysis::signed_count;

constexpr std::size_t shown_rows = 12;

// A section of rows, each a signed number and a label. It is empty if there are none.
template <class Item, class Row>
std::string diff_section(std::string_view title, const std::vector<Item>& items, Row row,
                         std::size_t most = shown_rows) {
  if (items.empty()) return "";
  std::string text = fmt::format("\n{}:\n", title);
  for (const Item& item : std::span(items).first(std::min(items.size(), most))) {
    const auto [number, label] = row(item);
    text += fmt::format("{:>14}  {}\n", number, printable(label));
  }
  if (items.size() > most)
    text += fmt::format("{:>14}  and {} more, which --summary-out lists\n", "", items.size() - most);
  return text;
}

std::pair<std::string, std::string> count_row(const CountChange& change) {
  return {signed_count(static_cast<std::int64_t>(change.after - change.before)),
          fmt::format("{} ({} -> {})", change.name, with_commas(change.before), with_commas(change.after))};
}

std::string instruction_sections(const Diff& diff) {
  const bool several_blocks = !diff.changes.empty() && diff.changes.back().block != 0;
  const auto label = [&](const ChangeGroup& group) {
    return fmt::format("{} ({}{}){}{}", group_title(group), group.count > 1 ? "first: " : "",
                       place_text(group.first, several_blocks), group.detail.empty() ? "" : ": ",
                       group.detail);
  };
  std::string text = diff_section(diff.measured ? "changes on the critical path, in cycles, each simulated"
                                                : "changes on the critical path, in cycles",
                                  diff.critical, [&](const ChangeGroup& group) {
                                    return std::pair(signed_count(group.path_cycles), label(group));
                                  });
  if (diff.critical.size() > shown_rows) {
    std::int64_t rest = 0;
    for (const ChangeGroup& group : std::span(diff.critical).subspan(shown_rows)) rest += group.path_cycles;
    text += fmt::format("{:>14}  from those together\n", signed_count(rest));
  }
  if (diff.other_cycles != 0 && (!diff.critical.empty() || diff.config.empty())) {
    if (diff.critical.empty()) text += "\nchanges on the critical path, in cycles:\n";
    text += fmt::format("{:>14}  the path running through other instructions and stalls\n",
                        signed_count(diff.other_cycles));
  }
  return text + diff_section("hidden changes, off the critical path, in engine cycles", diff.hidden,
                             [&](const ChangeGroup& group) {
                               return std::pair(signed_count(group.hidden_cycles), label(group));
                             });
}

std::string instruction_counts(const Diff& diff) {
  std::array<std::uint64_t, InstructionChange::kind_names.size()> counts{};
  for (const InstructionChange& change : diff.changes) ++counts[static_cast<std::size_t>(change.kind)];
  std::string text = fmt::format("instructions: {} unchanged", diff.unchanged);
  for (std::size_t kind = 0; kind < counts.size(); ++kind)
    if (counts[kind] > 0) text += fmt::format(", {} {}", counts[kind], InstructionChange::kind_names[kind]);
  return text + "\n";
}

}  // namespace

std::string diff_text(const Diff& diff, std::string_view heading) {
  std::string text =
      fmt::format("{}\n\n{}records: {} -> {}\nsimulated_cycles: {} -> {}\n", diff.verdict, heading,
                  diff.before.records, diff.after.records, diff.before.cycles, diff.after.cycles);
  if (diff.aligned) text += instruction_counts(diff);
  const auto config_row = [&](const ConfigChange& change) {
    const std::string alone =
        change.cycles_alone
            ? signed_count(static_cast<std::int64_t>(*change.cycles_alone - diff.before.cycles))
        : diff.simulated ? "no result"
                         : "";
    return std::pair(alone, fmt::format("{} {} -> {}", change.key, change.before, change.after));
  };
  text +=
      diff_section(diff.simulated ? "config changes, and the cycles that each adds alone" : "config changes",
                   diff.config, config_row, diff.config.size());
  text += diff.aligned ? instruction_sections(diff) : diff_section("opcode counts", diff.opcodes, count_row);
  text += diff_section("critical path by cause", diff.causes, count_row);
  if (diff.before.causes.empty() || diff.after.causes.empty())
    text += "\nTo compare critical paths too, save the summaries with `gfsim explain --summary-out`.\n";
  return text;
}

}  // namespace gfsim
