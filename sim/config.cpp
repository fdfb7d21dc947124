#include "sim/config.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "sim/builder/system.h"
#include "sim/model.h"
#include "support/error.h"
#include "support/nearest.h"
#include "support/text.h"

namespace gfsim {
namespace {

// What stands for the `*` of a pattern in a key; empty if the key does not fit it.
std::string_view wildcard_in(std::string_view pattern, std::string_view key) {
  const std::size_t star = pattern.find('*');
  if (star == pattern.npos || key.size() < pattern.size() || !key.starts_with(pattern.substr(0, star)) ||
      !key.ends_with(pattern.substr(star + 1))) {
    return {};
  }
  const std::string_view name = key.substr(star, key.size() - pattern.size() + 1);
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return std::ranges::all_of(name, is_plain) ? name : std::string_view();
}

std::string_view table_of(std::string_view key) {
  return key.substr(0, key.rfind('.') == key.npos ? 0 : key.rfind('.'));
}
std::string_view leaf_of(std::string_view key) { return key.substr(key.rfind('.') + 1); }

[[noreturn]] void refuse_key(const Model& model, std::string_view key) {
  std::vector<std::string> known, in_other_tables;
  for (const KeySpec& spec : model.keys) {
    if (const std::string_view name = wildcard_in(spec.name, key); !name.empty()) {
      throw Error(fmt::format("unknown name '{}' in the config key '{}'{}", name, key,
                              suggestion(name, {spec.names.begin(), spec.names.end()})));
    }
    std::string& name = known.emplace_back(spec.name);
    if (const std::size_t star = name.find('*'); star != name.npos && key.starts_with(name.substr(0, star)))
      name.replace(star, 1, key.substr(star, key.find('.', star) - star));
    if (leaf_of(name) == leaf_of(key)) in_other_tables.push_back(name);
  }
  const std::string mend = in_other_tables.size() == 1 ? "; did you mean '" + in_other_tables[0] + "'?"
                                                       : suggestion(key, {known.begin(), known.end()});
  throw Error(fmt::format("unknown config key '{}'{}{} `gfsim config` lists them all",
                          printable(std::string(key)), mend, mend.ends_with('?') ? "" : ";"));
}

}  // namespace

ModelPtr define_model(std::string name, std::vector<KeySpec> keys,
                      std::function<void(const System&, const Config&)> topology) {
  const auto elaborate = [topology = std::move(topology)](const Config& config) {
    const System system(config.model().name);
    topology(system, config);
    return system.freeze();
  };
  return std::make_shared<const Model>(Model{std::move(name), std::move(keys), elaborate});
}

KeySpec KeySpec::number(std::string name, Word initial, Word min, Word max, std::string help) {
  return {std::move(name), Type::number, initial, min, max, {}, std::move(help)};
}

KeySpec KeySpec::flag(std::string name, bool initial, std::string help) {
  return {std::move(name), Type::flag, initial ? 1U : 0U, 0, 1, {"false", "true"}, std::move(help)};
}

KeySpec KeySpec::choice(std::string name, std::vector<std::string> choices, std::string help) {
  const Word last = choices.size() - 1;
  return {std::move(name), Type::choice, 0, 0, last, std::move(choices), std::move(help)};
}

KeySpec KeySpec::text(std::string name, std::string initial, std::string help) {
  return {.name = std::move(name),
          .type = Type::text,
          .help = std::move(help),
          .initial_text = std::move(initial)};
}

std::string KeySpec::range() const {
  if (type == Type::text) return "text in quotes";
  if (type == Type::flag) return "true or false";
  if (type == Type::choice) return fmt::format("\"{}\"", fmt::join(choices, "\" or \""));
  if (decimals == 0) return fmt::format("a whole number from {} to {}", min, max);
  return fmt::format("a number from {} to {}, with up to {} decimals", text_of(min), text_of(max), decimals);
}

std::string KeySpec::text_of(Word value) const {
  if (type != Type::number) return choices.at(value);
  if (decimals == 0) return std::to_string(value);
  std::string digits = fmt::format("{:0{}}", value, decimals + 1);
  digits.insert(digits.size() - decimals, ".");
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.back() == '.') digits.pop_back();
  return digits;
}

Config::Config(ModelPtr model) : model_(std::move(model)) {}

FrozenGraph Config::elaborate() const { return graph_ ? graph_ : model_->elaborate(*this); }

const KeySpec* Config::find(std::string_view key) const {
  const auto exact = std::ranges::find(model_->keys, key, &KeySpec::name);
  if (exact != model_->keys.end() && key.find('*') == key.npos) return &*exact;
  for (const KeySpec& spec : model_->keys) {
    const std::string_view name = wildcard_in(spec.name, key);
    if (!name.empty() && (spec.names.empty() || std::ranges::count(spec.names, name) > 0)) return &spec;
  }
  return nullptr;
}

const KeySpec& Config::spec_of(std::string_view key) const {
  const KeySpec* spec = find(key);
  if (spec == nullptr) refuse_key(*model_, key);
  return *spec;
}

Word Config::operator[](std::string_view key) const {
  if (const auto given = values_.find(key); given != values_.end()) return given->second.number;
  const KeySpec& spec = spec_of(key);
  return spec.follows ? spec.follows(*this) : spec.initial;
}

std::string Config::text(std::string_view key) const {
  const KeySpec& spec = spec_of(key);
  if (spec.type != KeySpec::Type::text) return spec.text_of((*this)[key]);
  const auto given = values_.find(key);
  return given == values_.end() ? spec.initial_text : given->second.text;
}

Config& Config::set(std::string_view key, Word value) {
  const KeySpec& spec = spec_of(key);
  if (value < spec.min || value > spec.max || spec.type == KeySpec::Type::text) {
    throw Error(
        fmt::format("{} must be {}, not {}", key, spec.range(),
                    spec.type == KeySpec::Type::number ? spec.text_of(value) : std::to_string(value)));
  }
  values_[std::string(key)] = {value};
  graph_ = nullptr;
  return *this;
}

std::uint64_t Config::line_of(std::string_view key) const {
  const auto given = values_.find(key);
  return given == values_.end() ? 0 : given->second.line;
}

std::vector<std::string> Config::names_in(std::string_view table) const {
  std::vector<std::string> names;
  for (const auto& [key, value] : values_) {
    if (!key.starts_with(std::string(table) + ".")) continue;
    if (const std::string_view name = wildcard_in(spec_of(key).name, key); !name.empty())
      names.emplace_back(name);
  }
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

std::vector<Setting> Config::settings() const {
  std::vector<Setting> all;
  for (const KeySpec& spec : model_->keys) {
    if (spec.name.find('*') == std::string::npos) all.push_back({spec.name, text(spec.name), &spec});
  }
  for (const auto& [key, value] : values_) {
    if (const KeySpec& spec = spec_of(key); spec.name != key) all.push_back({key, text(key), &spec});
  }
  return all;
}

std::string Config::why_unused(std::string_view key) const {
  return model_->why_unused ? model_->why_unused(*this, key) : "";
}

std::vector<std::string> Config::notes() const {
  std::vector<std::string> notes = model_->review ? model_->review(*this) : std::vector<std::string>();
  for (const auto& [key, value] : values_) {
    if (!value.former.empty()) {
      notes.push_back(fmt::format("{} = \"{}\" is now \"{}\", whose results differ; CHANGELOG.md says how",
                                  key, value.former, text(key)));
    }
    const std::string why = value.number == spec_of(key).initial && value.text.empty() ? "" : why_unused(key);
    if (!why.empty()) notes.push_back(fmt::format("{} has no effect: {}", key, why));
  }
  return notes;
}

std::string Config::to_toml() const {
  // TOML takes a table only once, and keys of no table before all tables.
  std::vector<std::pair<std::string, std::string>> tables{{"", ""}};
  const auto add_line = [&](std::string_view key, std::string_view value, std::string_view help,
                            bool is_comment) {
    auto table = std::ranges::find(tables, table_of(key), &decltype(tables)::value_type::first);
    if (table == tables.end()) table = tables.emplace(table, table_of(key), "");
    table->second += fmt::format("{:<40} # {}\n",
                                 fmt::format("{}{} = {}", is_comment ? "# " : "", leaf_of(key), value), help);
  };
  add_line("model.topology", toml_string(model_->name), "The machine", false);
  for (const auto& [key, text, spec] : settings()) {
    const bool quoted = spec->type == KeySpec::Type::choice || spec->type == KeySpec::Type::text;
    // A key that follows others stays a comment, so that it follows them in the saved file too.
    add_line(key, quoted ? toml_string(text) : text, spec->help, spec->follows && !given(key));
  }
  std::string toml;
  for (const auto& [name, lines] : tables)
    toml += name.empty() ? lines : fmt::format("{}[{}]\n{}", toml.empty() ? "" : "\n", name, lines);
  std::string_view open_pattern;
  for (const KeySpec& spec : model_->keys) {
    if (spec.name.find('*') == std::string::npos) continue;
    if (std::exchange(open_pattern, table_of(spec.name)) != table_of(spec.name))
      toml += fmt::format("\n# [{}], with a name in place of the *\n", open_pattern);
    toml += fmt::format("# {:<38} # {}\n", leaf_of(spec.name), spec.help);
  }
  return toml;
}

bool Config::operator==(const Config& other) const {
  const auto same = [](const Setting& a, const Setting& b) { return a.key == b.key && a.text == b.text; };
  return model_->name == other.model_->name && std::ranges::equal(settings(), other.settings(), same);
}

}  // namespace gfsim
