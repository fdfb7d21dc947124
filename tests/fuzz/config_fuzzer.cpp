#include "tests/fuzz/fuzz.h"
#include "topologies/davinci/model.h"

using namespace gfsim;

namespace {

void check_config(const std::string& text) {
  const std::span models(&davinci::model(), 1);
  for (const auto& config : {fuzz::unless_refused([&] { return Config::parse(text, "config", models); }),
                             fuzz::unless_refused([&] { return Config(davinci::model()).with(text); })}) {
    if (!config) continue;
    for (const auto& [key, text_of_value, spec] : config->settings())
      fuzz::insist((*config)[key] >= spec->min && (*config)[key] <= spec->max, "values are in range");
    fuzz::unless_refused([&] { return config->notes(); });
    fuzz::insist(Config::parse(config->to_toml(), "printed", models) == *config,
                 "a printed config loads the same");
  }
}

}  // namespace

GFSIM_FUZZER(check_config)
