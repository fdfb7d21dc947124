#include <nlohmann/json.hpp>

#include "reports/diff/report.h"
#include "reports/run/explanation.h"
#include "reports/run/summary.h"

namespace gfsim {
namespace {

using analysis::ChangeGroup, analysis::ConfigChange, analysis::CountChange, analysis::Diff,
    analysis::InstructionChange;
using nlohmann::ordered_json;

std::string dumped(const ordered_json& json) {
  return json.dump(2, ' ', false, ordered_json::error_handler_t::replace) + "\n";
}

ordered_json count_objects(const std::vector<CountChange>& changes, const char* name) {
  ordered_json list = ordered_json::array();
  for (const CountChange& change : changes)
    list.push_back({{name, change.name}, {"before", change.before}, {"after", change.after}});
  return list;
}

ordered_json group_objects(const std::vector<ChangeGroup>& groups) {
  ordered_json list = ordered_json::array();
  for (const ChangeGroup& group : groups)
    list.push_back({{"change", InstructionChange::kind_names[static_cast<std::size_t>(group.kind)]},
                    {"opcode", group.first.what},
                    {"count", group.count},
                    {"path_cycles", group.path_cycles},
                    {"hidden_cycles", group.hidden_cycles},
                    {"first", token_object(group.first)},
                    {"detail", group.detail}});
  return list;
}

}  // namespace

std::string unfinished_diff_json(std::size_t side, const RunResult& result) {
  return dumped({{"format", "gfsim-diff"},
                 {"format_version", 1},
                 {"status", "deadlock"},
                 {"verdict", side == 0 ? "the first run deadlocks" : "the second run deadlocks"},
                 {"deadlock", deadlock_text(result)}});
}

std::string diff_json(const Diff& diff) {
  const auto totals = [](const analysis::RunOutline& run) {
    return ordered_json{
        {"record_count", run.records}, {"simulated_cycles", run.cycles}, {"warnings", run.warnings}};
  };
  ordered_json json{{"format", "gfsim-diff"},
                    {"format_version", 1},
                    {"status", "finished"},
                    {"verdict", diff.verdict},
                    {"before", totals(diff.before)},
                    {"after", totals(diff.after)},
                    {"added_cycles", diff.added_cycles()},
                    {"config", ordered_json::array()},
                    {"opcode_counts", count_objects(diff.opcodes, "opcode")},
                    {"critical_path", count_objects(diff.causes, "cause")}};
  for (const ConfigChange& change : diff.config) {
    json["config"].push_back({{"key", change.key}, {"before", change.before}, {"after", change.after}});
    if (change.cycles_alone) json["config"].back()["simulated_cycles_alone"] = *change.cycles_alone;
  }
  if (diff.aligned) {
    json["unchanged_instructions"] = diff.unchanged;
    json["measured"] = diff.measured;
    json["critical_changes"] = group_objects(diff.critical);
    json["other_cycles"] = diff.other_cycles;
    json["hidden_changes"] = group_objects(diff.hidden);
  }
  return dumped(json);
}

}  // namespace gfsim
