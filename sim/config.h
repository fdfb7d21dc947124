// The keys of a model, and values for them.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "sim/graph.h"

namespace gfsim {

class Config;
struct Model;
using ModelPtr = std::shared_ptr<const Model>;

// A value is a number: a choice is its position among `choices`, and a flag is 0 or 1. Only text is not.
struct KeySpec {
  enum class Type : std::uint8_t { number, flag, choice, text };

  static KeySpec number(std::string name, Word initial, Word min, Word max, std::string help);
  static KeySpec flag(std::string name, bool initial, std::string help);
  static KeySpec choice(std::string name, std::vector<std::string> choices, std::string help);
  static KeySpec text(std::string name, std::string initial, std::string help);

  // What it accepts, for messages: "a whole number from 1 to 1024".
  std::string range() const;
  // A value as `--set` takes it.
  std::string text_of(Word value) const;

  // Words joined by dots, as in `rob.entries`. One word may be `*`, which stands for any name that the user
  // writes there, or for one of `names` if there are some: `opcode.*.cycles`.
  std::string name;
  Type type = Type::number;
  Word initial = 0, min = 0, max = 0;
  std::vector<std::string> choices = {};
  std::string help = {};
  unsigned decimals = 0;  // with 2, the user writes 1.25 and the value is 125
  std::string initial_text = {};
  std::vector<std::string> names = {};
  std::function<Word(const Config&)> follows = {};  // the default, if it depends on other keys
  ByName<std::string> former_choices = {};          // each opens as today's choice, with a note
};

// A key with no `*` left, and its value as `--set` takes it.
struct Setting {
  std::string key, text;
  const KeySpec* spec = nullptr;
};

class Config {
 public:
  explicit Config(ModelPtr model);  // the defaults

  // `[model] topology` picks among the models; the first is the default. Bad input is an Error with its line.
  static Config load(const std::string& path, std::span<const ModelPtr> models);
  static Config parse(std::string_view toml, const std::string& name, std::span<const ModelPtr> models);

  const Model& model() const { return *model_; }
  const ModelPtr& shared_model() const { return model_; }
  FrozenGraph elaborate() const;
  // Keeps the graph until a key is set, so that `elaborate` costs nothing.
  void keep_graph() { graph_ = elaborate(); }

  // For these, an unknown key is an Error that suggests a near one, and so is a value out of range.
  const KeySpec& spec_of(std::string_view key) const;
  Word operator[](std::string_view key) const;
  std::string text(std::string_view key) const;  // as `--set` takes it
  Config& set(std::string_view key, Word value);
  Config& set_text(std::string_view key, std::string_view typed);
  Config& set(std::string_view assignment);  // "rob.entries=128"
  Config with(std::string_view assignment) const { return Config(*this).set(assignment); }

  const KeySpec* find(std::string_view key) const;  // null if the model has no such key
  bool given(std::string_view key) const { return values_.contains(key); }
  // Where a file gave the key; 0 if none did.
  std::uint64_t line_of(std::string_view key) const;
  // What the user wrote for the `*` of the keys in a table: `TEXP` for "opcode". In alphabetical order.
  std::vector<std::string> names_in(std::string_view table) const;

  // Every key in the model's order, with those that have a `*` as they were given.
  std::vector<Setting> settings() const;
  std::string why_unused(std::string_view key) const;
  // A sentence for each key that was changed to no effect or has a former value, and the model's own.
  std::vector<std::string> notes() const;
  // Every key with its value and meaning. It loads as the same machine.
  std::string to_toml() const;
  bool operator==(const Config& other) const;

 private:
  friend class ConfigReader;
  static std::string toml_string(const std::string& text);
  struct Value {
    Word number = 0;
    std::string text = {}, former = {};
    std::uint64_t line = 0;
  };

  ModelPtr model_;
  FrozenGraph graph_;
  ByName<Value> values_;  // those that were given
};

}  // namespace gfsim
