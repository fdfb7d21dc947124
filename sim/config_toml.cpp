// Configs and `--set` values from TOML.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "sim/model.h"
#include "support/error.h"
#include "support/input.h"
#include "support/nearest.h"
#include "support/text.h"

namespace gfsim {
namespace {

constexpr std::size_t max_config_bytes = std::size_t{1} << 16;
constexpr std::string_view topology_key = "model.topology";

void refuse_other_kind_of_file(std::string_view text, const std::string& name) {
  text = trimmed(text);
  if (text.empty()) throw Error(name + " is empty; for the defaults, leave out --config");
  if (text.starts_with('{') || (text.starts_with('[') && trimmed(text.substr(1)).starts_with('{'))) {
    throw Error(name, 1,
                "this is JSON, such as a trace, and a config is TOML; are --config and --trace swapped?");
  }
}

const ModelPtr& model_named(const toml::node& name, std::span<const ModelPtr> models) {
  std::vector<std::string_view> known;
  for (const ModelPtr& model : models) {
    if (equal_ignoring_case(model->name, name.value_or(std::string_view()))) return model;
    known.push_back(model->name);
  }
  throw Error(fmt::format("{} must be \"{}\" here", topology_key, fmt::join(known, "\" or \"")));
}

}  // namespace

class ConfigReader {
 public:
  explicit ConfigReader(Config& config) : config_(config) {}

  void read_table(const toml::table& table, const std::string& prefix, std::uint64_t& line) {
    for (const auto& [name, node] : table) {
      line = name.source().begin.line;
      const std::string key = prefix + std::string(name.str());
      if (key == topology_key) continue;
      if (name.str().find('.') != std::string_view::npos && config_.find(key) != nullptr)
        throw Error(fmt::format("write {} without quotes around it", key));
      if (config_.find(key) == nullptr && check_table(key, node)) {
        read_table(*node.as_table(), key + ".", line);
      } else {
        read_value(key, node);
        config_.values_[key].line = line;
      }
    }
  }

  void read_value(std::string_view key, const toml::node& node) {
    using enum KeySpec::Type;
    const KeySpec& spec = config_.spec_of(key);
    if (node.is_string() && (spec.type == choice || spec.type == text))
      return read_word(key, **node.as_string());
    if (node.is_string()) refuse(key, fmt::format("the quoted text \"{}\"", **node.as_string()));
    if (!node.is_value()) refuse(key, node.is_array() ? "a list" : "a table");
    if (const std::optional<Word> value = number_in(spec, node);
        value && *value >= spec.min && *value <= spec.max) {
      config_.set(key, *value);
      return;
    }
    std::ostringstream typed;
    typed << toml::node_view(node);
    refuse(key, typed.str());
  }

  void read_word(std::string_view key, std::string_view word) {
    const KeySpec& spec = config_.spec_of(key);
    if (spec.type == KeySpec::Type::text) {
      config_.values_[std::string(key)] = {.text = std::string(word)};
      return;
    }
    const auto is_word = [&](std::string_view choice) { return equal_ignoring_case(choice, word); };
    const auto former =
        std::ranges::find_if(spec.former_choices, is_word, [](const auto& entry) { return entry.first; });
    const bool is_former = former != spec.former_choices.end();
    const auto found = is_former ? std::ranges::find(spec.choices, former->second)
                                 : std::ranges::find_if(spec.choices, is_word);
    if (found == spec.choices.end()) refuse(key, fmt::format("\"{}\"", word));
    config_.values_[std::string(key)] = {.number = static_cast<Word>(found - spec.choices.begin()),
                                         .former = is_former ? former->first : ""};
  }

  [[noreturn]] void refuse(std::string_view key, std::string_view typed) const {
    throw Error(fmt::format("{} must be {}, not {}", key, config_.spec_of(key).range(),
                            printable(std::string(typed))));
  }

 private:
  static std::optional<Word> number_in(const KeySpec& spec, const toml::node& node) {
    const bool is_flag = spec.type == KeySpec::Type::flag;
    if (is_flag && node.is_boolean()) return **node.as_boolean() ? 1 : 0;
    if ((!is_flag && spec.type != KeySpec::Type::number) || !node.is_number()) return std::nullopt;
    if (spec.decimals == 0) return node.is_integer() ? node.value<Word>() : std::nullopt;
    const double scaled = node.value_or(-1.0) * std::pow(10.0, spec.decimals), whole = std::round(scaled);
    if (!(scaled >= 0 && scaled < 1e15) || std::abs(scaled - whole) > 1e-6) return std::nullopt;
    return static_cast<Word>(whole);
  }

  // Whether the name is that of a table. A misspelt one is an Error.
  bool check_table(const std::string& name, const toml::node& node) const {
    std::vector<std::string_view> tables{"model"};
    bool known = name == "model";
    for (const KeySpec& spec : config_.model().keys) {
      const std::string_view key = spec.name, before_star = key.substr(0, key.find('*'));
      if (key.find('.') != key.npos) tables.push_back(key.substr(0, key.rfind('.', before_star.size() - 1)));
      known = known || key.starts_with(name + ".") ||
              (before_star != key && name.starts_with(before_star) && node.is_table());
    }
    if (known && !node.is_table())
      throw Error(fmt::format("'{0}' is a table: write [{0}] once, with its keys below", printable(name)));
    if (!known && node.is_table())
      throw Error(fmt::format("unknown table [{}]{}", printable(name), suggestion(name, tables)));
    return known;
  }

  Config& config_;
};

std::string Config::toml_string(const std::string& text) {
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

Config Config::load(const std::string& path, std::span<const ModelPtr> models) {
  InputFile file(path);
  std::string text(max_config_bytes + 1, '\0');
  text.resize(file.read(text.data(), text.size()));
  refuse_other_kind_of_file(text, file.name());
  if (text.size() > max_config_bytes) {
    throw Error(
        fmt::format("{} is larger than the limit of {} bytes for a config", file.name(), max_config_bytes));
  }
  return parse(text, file.name(), models);
}

Config Config::parse(std::string_view toml, const std::string& name, std::span<const ModelPtr> models) {
  std::uint64_t line = 0;
  try {
    const toml::table tables = toml::parse(toml);
    const toml::node* topology = tables.at_path(topology_key).node();
    if (topology != nullptr) line = topology->source().begin.line;
    Config config(topology != nullptr ? model_named(*topology, models) : models.front());
    ConfigReader(config).read_table(tables, "", line);
    return config;
  } catch (const toml::parse_error& error) {
    throw Error(name, error.source().begin.line, "not valid TOML: " + std::string(error.description()));
  } catch (const Error& error) {
    throw Error(name, line, error.what());
  }
}

Config& Config::set_text(std::string_view key, std::string_view typed) {
  const KeySpec::Type type = spec_of(key).type;
  ConfigReader reader(*this);
  graph_ = nullptr;
  // A shell strips the quotes that TOML wants around a word.
  if ((type == KeySpec::Type::choice || type == KeySpec::Type::text) && !typed.starts_with('"') &&
      !typed.starts_with('\'')) {
    reader.read_word(key, typed);
    return *this;
  }
  toml::table parsed;
  try {
    parsed = toml::parse("value = " + std::string(typed.substr(0, max_config_bytes)));
  } catch (const toml::parse_error&) {  // NOLINT(bugprone-empty-catch): the range says more than the parser
  }
  if (parsed.size() != 1) reader.refuse(key, fmt::format("'{}'", typed));
  reader.read_value(key, *parsed.get("value"));
  return *this;
}

Config& Config::set(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos)
    throw Error(fmt::format("'{}' is not KEY=VALUE", printable(std::string(assignment))));
  return set_text(trimmed(assignment.substr(0, equals)), trimmed(assignment.substr(equals + 1)));
}

}  // namespace gfsim
