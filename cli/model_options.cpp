#include "cli/model_options.h"

#include "backends/choice.h"
#include "support/error.h"
#include "support/output.h"
#include "support/resources.h"

namespace gfsim::cli {

Options ConfigOptions::options() {
  return {{"--config", &name, "FILE",
           "A TOML config, or the bare name of a shipped one. Without it, the defaults"},
          {"--set", &assignments, "KEY=VALUE",
           "Override a config key, such as rob.entries=128; may be repeated"}};
}

std::string ConfigOptions::path() const { return name.empty() ? "" : local_or_shipped(name, "configs"); }

davinci::Config ConfigOptions::load() const {
  davinci::Config config = name.empty() ? davinci::Config() : davinci::Config::load(path());
  for (const std::string& assignment : assignments) {
    try {
      config.set(assignment);
    } catch (const Error& error) {
      throw Error(std::string("--set: ") + error.what());
    }
  }
  for (const std::string& message : config.notes()) note(message);
  return config;
}

std::string ConfigOptions::heading() const {
  return "config: " + (name.empty() ? "the defaults" : path()) + "\n";
}

Options TraceOption::options(bool required) {
  return Options{{"--trace", &name, "FILE",
                  "A PTO trace or program, plain or compressed; - for standard input; or the bare name of a "
                  "shipped one",
                  required}} +
         launching.options();
}

std::string TraceOption::path() const { return local_or_shipped(name, "traces"); }

std::string TraceOption::heading() const { return "trace: " + path() + "\n"; }

}  // namespace gfsim::cli
