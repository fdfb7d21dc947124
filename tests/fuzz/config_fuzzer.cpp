#include "tests/fuzz/fuzz.h"
#include "topologies/davinci/config.h"

using namespace gfsim;
using davinci::Config;

namespace {

void check_config(const std::string& text) {
  for (const auto& config : {fuzz::unless_refused([&] { return Config::parse(text, "config"); }),
                             fuzz::unless_refused([&] { return Config().with(text); })}) {
    if (!config) continue;
    for (const davinci::KeySpec& spec : davinci::key_specs()) {
      fuzz::insist((*config)[spec.key] >= spec.min && (*config)[spec.key] <= spec.max, "values are in range");
    }
    fuzz::insist(Config::parse(config->to_toml(), "printed") == *config, "a printed config loads the same");
  }
}

}  // namespace

GFSIM_FUZZER(check_config)
