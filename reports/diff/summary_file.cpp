#include "reports/diff/summary_file.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "reports/run/summary.h"
#include "sim/model.h"
#include "support/error.h"
#include "support/input.h"

namespace gfsim {
namespace {

using analysis::RunOutline;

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
    const bool of_tokens = root_.contains("format") && root_["format"] == "gfsim-graph-summary";
    if (root_.contains("format") && root_["format"] != "gfsim-summary" && !of_tokens)
      refuse("format: this is not the summary of a run");
    if (root_.contains("format_version") && count(root_, "format_version") != summary_version)
      refuse(fmt::format("format_version: this gfsim reads version {} only", summary_version));
    if (root_.contains("status") && root_["status"] != "finished")
      refuse("status: the run did not finish, so its cycles cannot be compared");
    RunOutline outline{.cycles = count(root_, "simulated_cycles"),
                       .records = count(root_, of_tokens ? "tokens_in" : "record_count")};
    if (!of_tokens) {
      const Node& opcodes = member(root_, "opcode_counts", Node::value_t::object);
      for (const auto& entry : opcodes.items())
        outline.opcode_counts[entry.key()] = count(opcodes, entry.key());
    }
    // Release 0.1.0 gave only the constants of a graph.
    if (const char* name = root_.contains("config") ? "config" : "constants"; root_.contains(name))
      read_settings(member(root_, name, Node::value_t::object), "", outline);
    if (const auto model = outline.settings.extract(std::string(analysis::model_key)))
      outline.model = model.mapped();
    if (root_.contains("model_fingerprint"))
      outline.fingerprint = member(root_, "model_fingerprint", Node::value_t::string);
    if (root_.contains("warnings")) {
      for (const Node& warning : member(root_, "warnings", Node::value_t::array))
        outline.warnings.push_back(text_of(warning));
    }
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

  std::string text_of(const Node& value) const {
    if (value.is_structured()) refuse("expected a single value, and found a list or an object");
    return value.is_string() ? value.get<std::string>() : value.dump();
  }

  void read_settings(const Node& table, const std::string& prefix, RunOutline& outline) const {
    constexpr std::size_t max_key_bytes = 1000;
    if (prefix.size() > max_key_bytes) refuse("config: its tables are nested too deeply");
    for (const auto& entry : table.items()) {
      if (entry.value().is_object())
        read_settings(entry.value(), prefix + entry.key() + ".", outline);
      else
        outline.settings[prefix + entry.key()] = text_of(entry.value());
    }
  }

  std::string name_;
  Node root_;
};

}  // namespace

RunOutline read_summary(const std::string& path, std::span<const ModelPtr> models) {
  RunOutline outline = SummaryFile(path).outline();
  for (const ModelPtr& model : models) {
    if (outline.config || outline.settings.empty() ||
        (!outline.model.empty() && outline.model != model->name))
      continue;
    const Config defaults(model);
    if (!std::ranges::all_of(outline.settings,
                             [&](const auto& setting) { return defaults.find(setting.first) != nullptr; }))
      continue;
    try {
      outline.config = analysis::with_settings(defaults, outline.settings);
    } catch (const Error& error) {
      throw Error(fmt::format("{}: config: {}", path, error.what()));
    }
  }
  return outline;
}

}  // namespace gfsim
