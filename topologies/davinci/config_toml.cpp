// Configs and `--set` values from TOML.
#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "support/error.h"
#include "support/input.h"
#include "support/nearest.h"
#include "support/text.h"
#include "topologies/davinci/config.h"

namespace gfsim::davinci {
namespace {

constexpr std::size_t max_config_bytes = std::size_t{1} << 16;

[[noreturn]] void refuse_value(const KeySpec& spec, std::string_view typed) {
  throw Error(fmt::format("{} must be {}, not {}", spec.name, spec.range(), typed));
}

std::uint64_t choice_named(const KeySpec& spec, std::string_view word) {
  const auto found =
      std::ranges::find_if(spec.choices, [&](auto choice) { return equal_ignoring_case(choice, word); });
  if (found == spec.choices.end()) refuse_value(spec, fmt::format("\"{}\"", word));
  return static_cast<std::uint64_t>(found - spec.choices.begin());
}

std::uint64_t value_of(const KeySpec& spec, const toml::node& node) {
  using enum KeySpec::Type;
  if (spec.type == number && node.is_integer() && **node.as_integer() >= 0) {
    return static_cast<std::uint64_t>(**node.as_integer());
  }
  if (spec.type == flag && node.is_boolean()) return **node.as_boolean() ? 1 : 0;
  if (spec.type == flag && node.is_integer() && (**node.as_integer() == 0 || **node.as_integer() == 1))
    return static_cast<std::uint64_t>(**node.as_integer());
  if (node.is_string()) refuse_value(spec, fmt::format("the quoted text \"{}\"", **node.as_string()));
  if (!node.is_value()) refuse_value(spec, node.is_array() ? "a list" : "a table");
  std::ostringstream typed;
  typed << toml::node_view(node);
  refuse_value(spec, typed.str());
}

void check_table(std::string_view name, const toml::node& node) {
  std::vector<std::string_view> tables;
  for (const KeySpec& spec : key_specs()) tables.push_back(spec.name.substr(0, spec.name.find('.')));
  const bool known = std::ranges::count(tables, name) > 0;
  if (known && node.is_table()) return;
  if (known) throw Error(fmt::format("'{0}' is a table: write [{0}] once, with its keys below", name));
  if (node.is_table()) {
    const std::string_view meant = nearest_name(name, tables);
    throw Error(fmt::format("unknown table [{}]{}", name,
                            meant.empty() ? "" : fmt::format("; did you mean [{}]?", meant)));
  }
  throw Error(fmt::format("write {} without quotes around it", find_key(name).name));
}

// The reference applies keys in the order of the file, so its `width` overrides the widths above it.
void note_widths_above_width(const toml::table& file, const std::string& name,
                             std::vector<std::string>& notes) {
  const toml::node* width = file.at_path(spec_of(Key::width).name).node();
  if (width == nullptr) return;
  for (const Key key : width_keys) {
    const toml::node* own = file.at_path(spec_of(key).name).node();
    if (own == nullptr || width->source().begin < own->source().begin) continue;
    const std::int64_t here = **own->as_integer(), in_reference = **width->as_integer();
    if (here == in_reference) continue;
    notes.push_back(fmt::format(
        "{}:{}: {} is {} here, since width sets only the widths that are not given. The reference simulator "
        "takes {}, from the width after it. Put width first, and both take {}",
        name, own->source().begin.line, spec_of(key).name, here, in_reference, here));
  }
}

void refuse_other_kind_of_file(std::string_view text, const std::string& name) {
  text = trimmed(text);
  if (text.empty()) throw Error(name + " is empty; for the defaults, leave out --config");
  if (text.starts_with('{') || (text.starts_with('[') && trimmed(text.substr(1)).starts_with('{'))) {
    throw Error(name, 1,
                "this is JSON, such as a trace, and a config is TOML; are --config and --trace swapped?");
  }
}

}  // namespace

Config Config::load(const std::string& path) {
  InputFile file(path);
  std::string text(max_config_bytes + 1, '\0');
  text.resize(file.read(text.data(), text.size()));
  refuse_other_kind_of_file(text, file.name());
  if (text.size() > max_config_bytes) {
    throw Error(
        fmt::format("{} is larger than the limit of {} bytes for a config", file.name(), max_config_bytes));
  }
  return parse(text, file.name());
}

Config Config::parse(std::string_view toml, const std::string& name) {
  Config config;
  std::uint64_t line = 0;
  try {
    const toml::table file = toml::parse(toml);
    for (const auto& [table, keys] : file) {
      line = table.source().begin.line;
      check_table(table.str(), keys);
      for (const auto& [key, value] : *keys.as_table()) {
        line = key.source().begin.line;
        const KeySpec& spec = find_key(fmt::format("{}.{}", table.str(), key.str()));
        if (spec.type == KeySpec::Type::choice && value.is_string())
          config.set_choice(spec, **value.as_string());
        else
          config.set(spec.key, value_of(spec, value));
      }
    }
    note_widths_above_width(file, name, config.reading_notes_);
  } catch (const toml::parse_error& error) {
    throw Error(name, error.source().begin.line, "not valid TOML: " + std::string(error.description()));
  } catch (const Error& error) {
    throw Error(name, line, error.what());
  }
  return config;
}

Config& Config::set_choice(const KeySpec& spec, std::string_view word) {
  if (spec.key == Key::price_policy && equal_ignoring_case(word, "sized-v1")) {
    word = "sized-v2";
    reading_notes_.emplace_back(
        "model.price_policy \"sized-v1\" is read as \"sized-v2\", which replaces it and prices moves and "
        "reductions by the bytes that they handle. Cycles may differ from those of gfsim 0.1.0");
  }
  return set(spec.key, choice_named(spec, word));
}

Config& Config::set(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw Error(fmt::format("'{}' is not key=value, as in rob.entries=128", assignment));
  }
  const KeySpec& spec = find_key(trimmed(assignment.substr(0, equals)));
  const std::string_view typed = trimmed(assignment.substr(equals + 1));
  // A shell strips the quotes that TOML wants around a word.
  if (spec.type == KeySpec::Type::choice && !typed.starts_with('"') && !typed.starts_with('\'')) {
    return set_choice(spec, typed);
  }
  try {
    const toml::table parsed = toml::parse("value = " + std::string(typed.substr(0, max_config_bytes)));
    const toml::node& value = *parsed.get("value");
    if (parsed.size() == 1 && spec.type == KeySpec::Type::choice && value.is_string())
      return set_choice(spec, **value.as_string());
    if (parsed.size() == 1) return set(spec.key, value_of(spec, value));
  } catch (const toml::parse_error&) {  // NOLINT(bugprone-empty-catch): the range says more than the parser
  }
  refuse_value(spec, fmt::format("'{}'", typed));
}

}  // namespace gfsim::davinci
