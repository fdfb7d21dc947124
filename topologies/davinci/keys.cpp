#include <fmt/format.h>
#include <fmt/ranges.h>

#include "blocks/schedule/schedule.h"
#include "support/error.h"
#include "support/nearest.h"
#include "topologies/davinci/config.h"

namespace gfsim::davinci {
namespace {

struct KeyRange {
  KeySpec::Type type;
  std::uint64_t min, max;
  std::vector<std::string_view> choices;
};

KeyRange up_to(std::uint64_t max) { return {KeySpec::Type::number, 1, max, {}}; }
KeyRange one_of(const std::vector<std::string_view>& choices) {
  return {KeySpec::Type::choice, 0, choices.size() - 1, choices};
}

std::vector<KeySpec> make_key_specs() {
  // With these limits, and those on tiles, no price wraps around.
  const KeyRange cycles{KeySpec::Type::number, 0, std::uint64_t{1} << 32, {}};
  const KeyRange throughput = up_to(std::uint64_t{1} << 40);
  const KeyRange engines = up_to(max_ports / pto::engine_names.size());
  const KeyRange flag{KeySpec::Type::flag, 0, 1, {"false", "true"}};
  std::vector<KeySpec> specs;
  const auto add = [&](Key key, std::string_view name, std::uint64_t initial, const KeyRange& range,
                       std::string_view help) {
    specs.push_back({key, name, initial, range.type, range.min, range.max, range.choices, help});
  };
#define DAVINCI_KEY(id, ...) add(Key::id, __VA_ARGS__);
#include "topologies/davinci/keys.def"
#undef DAVINCI_KEY
  return specs;
}

}  // namespace

std::span<const KeySpec> key_specs() {
  static const std::vector<KeySpec> specs = make_key_specs();
  return specs;
}

const KeySpec& find_key(std::string_view name) {
  std::vector<std::string_view> known;

  for (const KeySpec& spec : key_specs()) {
    if (spec.name == name) return spec;
    known.push_back(spec.name);
  }
  throw Error(fmt::format("unknown config key '{}'{} (`gfsim config` lists them all)", name,
                          suggestion(name, known)));
}

std::string KeySpec::range() const {
  if (type == Type::number) return fmt::format("a whole number from {} to {}", min, max);
  return type == Type::flag ? "true or false" : fmt::format("\"{}\"", fmt::join(choices, "\" or \""));
}

std::string KeySpec::text(std::uint64_t value) const {
  return type == Type::number ? std::to_string(value) : std::string(choices.at(value));
}

}  // namespace gfsim::davinci
