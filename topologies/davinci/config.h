// The configuration of a DavinciOO core.
#pragma once

#include <bitset>
#include <span>
#include <string>
#include <vector>

#include "traces/record.h"

namespace gfsim::davinci {

enum class Key : std::uint8_t {
#define DAVINCI_KEY(id, ...) id,
#include "topologies/davinci/keys.def"
#undef DAVINCI_KEY
  count
};
inline constexpr auto key_count = static_cast<std::size_t>(Key::count);

enum class PricePolicy : std::uint8_t { davincioo_v1, sized_v2 };

// Every value is a number: a choice is its position among `choices`, and a flag is 0 or 1.
struct KeySpec {
  enum class Type : std::uint8_t { number, flag, choice };
  Key key;
  std::string_view name;  // table.key
  std::uint64_t initial;
  Type type;
  std::uint64_t min, max;
  std::vector<std::string_view> choices;
  std::string_view help;

  // What it accepts, for messages: "a whole number from 1 to 1024".
  std::string range() const;
  // A value as `--set` takes it.
  std::string text(std::uint64_t value) const;
};

std::span<const KeySpec> key_specs();
inline const KeySpec& spec_of(Key key) { return key_specs()[static_cast<std::size_t>(key)]; }
// An unknown name is an Error that suggests the nearest.
const KeySpec& find_key(std::string_view name);

class Config {
 public:
  Config();  // the defaults

  // Bad input is an Error with file and line.
  static Config load(const std::string& path);
  static Config parse(std::string_view toml, const std::string& name);

  std::uint64_t operator[](Key key) const { return values_[static_cast<std::size_t>(key)]; }
  // A value out of range is an Error. `width` also sets those of the five widths that were not given, and
  // the semantics sets the price policy if that was not given.
  Config& set(Key key, std::uint64_t value);
  Config& set(std::string_view assignment);  // "rob.entries=128", with the value as in TOML
  Config with(std::string_view assignment) const { return Config(*this).set(assignment); }
  bool given(Key key) const { return given_[static_cast<std::size_t>(key)]; }

  pto::Semantics semantics() const { return static_cast<pto::Semantics>((*this)[Key::semantics]); }
  PricePolicy price_policy() const { return static_cast<PricePolicy>((*this)[Key::price_policy]); }
  std::uint64_t lanes(pto::EngineKind kind) const;

  // Why the key cannot affect a run of this config; empty if it can.
  std::string why_unused(Key key) const;
  // A sentence for each key that was changed to no effect, and for what was read in a way that may surprise.
  std::vector<std::string> notes() const;
  // Every key with its value and meaning. It loads as the same machine.
  std::string to_toml() const;
  bool operator==(const Config& other) const { return values_ == other.values_; }

 private:
  Config& set_choice(const KeySpec& spec, std::string_view word);

  std::array<std::uint64_t, key_count> values_{};
  std::bitset<key_count> given_;
  std::vector<std::string> reading_notes_;
};

inline constexpr std::array width_keys{Key::fetch_width, Key::rob_alloc_width, Key::rob_issue_width,
                                       Key::rename_width, Key::dispatch_width};
// In the order of pto::EngineKind.
inline constexpr std::array lane_count_keys{Key::scalar_count, Key::vec_count, Key::cube_count,
                                            Key::tma_count};

}  // namespace gfsim::davinci
