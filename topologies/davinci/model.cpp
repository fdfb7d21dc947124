#include "topologies/davinci/model.h"

#include <fmt/format.h>

#include "topologies/davinci/topology.h"

namespace gfsim::davinci {
namespace {

Config typed(const gfsim::Config& given) {
  Config config;
  for (const KeySpec& spec : key_specs()) {
    if (given.given(spec.name)) config.set(spec.key, given[spec.name]);
  }
  return config;
}

std::vector<gfsim::KeySpec> model_keys() {
  std::vector<gfsim::KeySpec> keys;
  for (const KeySpec& spec : key_specs()) {
    keys.push_back({std::string(spec.name),
                    static_cast<gfsim::KeySpec::Type>(spec.type),
                    spec.initial,
                    spec.min,
                    spec.max,
                    {spec.choices.begin(), spec.choices.end()},
                    std::string(spec.help)});
    if (std::ranges::count(width_keys, spec.key) > 0)
      keys.back().follows = [](const gfsim::Config& config) { return config[spec_of(Key::width).name]; };
    if (spec.key != Key::price_policy) continue;
    keys.back().former_choices = {{"sized-v1", "sized-v2"}};
    keys.back().follows = [](const gfsim::Config& config) {
      const bool frozen = config.text(spec_of(Key::semantics).name) == "frozen";
      return static_cast<Word>(frozen ? PricePolicy::davincioo_v1 : PricePolicy::sized_v2);
    };
  }
  keys.push_back(gfsim::KeySpec::number("clock.mhz", 0, 0, 1'000'000,
                                        "The clock, for times and rates; 0 leaves them in cycles"));
  return keys;
}

// The reference applies keys in the order of the file, so its `width` overrides the widths above it.
std::vector<std::string> widths_above_width(const gfsim::Config& config) {
  std::vector<std::string> notes;
  const std::string_view width = spec_of(Key::width).name;
  for (const Key key : width_keys) {
    const std::string_view own = spec_of(key).name;
    if (config.line_of(own) == 0 || config.line_of(own) > config.line_of(width) ||
        config[own] == config[width])
      continue;
    notes.push_back(fmt::format(
        "line {0} of the config: {1} is {2} here, since width sets only the widths that are not given. The "
        "reference simulator takes {3}, from the width after it. Put width first, and both take {2}",
        config.line_of(own), own, config[own], config[width]));
  }
  return notes;
}

}  // namespace

const ModelPtr& model() {
  static const ModelPtr model = std::make_shared<const Model>(
      Model{.name = "davinci",
            .keys = model_keys(),
            .elaborate =
                [](const gfsim::Config& config) {
                  const System system("davinci");
                  build_core(system, typed(config));
                  system.description().clock_mhz = config["clock.mhz"];
                  return system.freeze();
                },
            .why_unused =
                [](const gfsim::Config& config, std::string_view key) {
                  return key == "clock.mhz" ? "" : typed(config).why_unused(find_key(key).key);
                },
            .review = widths_above_width});
  return model;
}

}  // namespace gfsim::davinci
