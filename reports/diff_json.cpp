#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "reports/diff_report.h"
#include "reports/summary.h"
#include "support/error.h"
#include "support/input.h"

namespace gfsim {
namespace {

using nlohmann::ordered_json;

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
                    {"opcode", name_of(group.first.opcode)},
                    {"count", group.count},
                    {"path_cycles", group.path_cycles},
                    {"hidden_cycles", group.hidden_cycles},
                    {"first", instruction_object(group.first)},
                    {"detail", group.detail}});
  return list;
}

// Keys stay sorted here: an ordered object takes quadratic time to parse.
class SummaryFile {
 public:
  using Node = nlohmann::json;

  explicit SummaryFile(const std::string& path) : name_(path == "-" ? "<stdin>" : path) {
    constexpr std::size_t max_bytes = std::size_t{32} << 20;
    try {
      root_ = Node::parse(read_text(path, max_bytes));
    } catch (const Node::exception& error) {
      const std::string_view what = error.what();
      refuse(fmt::format("not a whole JSON summary:{}", what.substr(what.find(']') + 1, 200)));
    }
  }

  RunOutline outline() const {
    if (root_.contains("format") && root_["format"] != "gfsim-summary")
      refuse("format: this is not the summary of a run");
    if (root_.contains("format_version") && count(root_, "format_version") != summary_format_version)
      refuse(fmt::format("format_version: this gfsim reads version {} only", summary_format_version));
    if (root_.contains("status") && root_["status"] != "finished")
      refuse("status: the run did not finish, so its cycles cannot be compared");
    RunOutline outline{.cycles = count(root_, "simulated_cycles"), .records = count(root_, "record_count")};
    const Node& opcodes = member(root_, "opcode_counts", Node::value_t::object);
    for (const auto& entry : opcodes.items())
      outline.opcode_counts[entry.key()] = count(opcodes, entry.key());
    if (root_.contains("config")) read_config(member(root_, "config", Node::value_t::object), outline);
    if (root_.contains("critical_path"))
      for (const Node& entry : member(root_, "critical_path", Node::value_t::array))
        outline.causes[member(entry, "cause", Node::value_t::string).get<std::string>()] +=
            count(entry, "cycles");
    return outline;
  }

 private:
  [[noreturn]] void refuse(const std::string& message) const { throw Error(name_ + ": " + message); }

  const Node& member(const Node& object, const std::string& key, Node::value_t type) const {
    if (!object.contains(key)) refuse(key + ": missing; is this a file that --summary-out wrote?");
    if (object[key].type() != type)
      refuse(fmt::format("{}: expected {}", key,
                         type == Node::value_t::number_unsigned
                             ? "a whole number"
                             : std::string("a JSON ") + Node(type).type_name()));
    return object[key];
  }

  std::uint64_t count(const Node& object, const std::string& key) const {
    const auto value = member(object, key, Node::value_t::number_unsigned).get<std::uint64_t>();
    if (value > INT64_MAX) refuse(key + ": too large");
    return value;
  }

  void read_config(const Node& tables, RunOutline& outline) const {
    for (const auto& table : tables.items()) {
      for (const auto& entry : member(tables, table.key(), Node::value_t::object).items()) {
        const std::string key = table.key() + "." + entry.key();
        if (entry.value().is_structured()) refuse("config." + key + ": expected a single value");
        outline.config[key] =
            entry.value().is_string() ? entry.value().get<std::string>() : entry.value().dump();
      }
    }
  }

  std::string name_;
  Node root_;
};

}  // namespace

RunOutline read_summary(const std::string& path) { return SummaryFile(path).outline(); }

std::string diff_json(const Diff& diff) {
  const auto totals = [](const RunOutline& run) {
    return ordered_json{{"record_count", run.records}, {"simulated_cycles", run.cycles}};
  };
  ordered_json json{{"format", "gfsim-diff"},
                    {"format_version", 1},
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
    json["critical_changes"] = group_objects(diff.critical);
    json["other_cycles"] = diff.other_cycles;
    json["hidden_changes"] = group_objects(diff.hidden);
  }
  return json.dump(2) + "\n";
}

}  // namespace gfsim
