#include "cli/model_options.h"
#include "support/output.h"

namespace gfsim::cli {
namespace {

class ConfigCommand final : public Command {
 public:
  Options options() override { return config_.options(); }

  Exit run() override {
    print("# " + config_.heading() + config_.load().to_toml());
    return Exit::fine;
  }

 private:
  ConfigOptions config_;
};

const Registration<ConfigCommand> config_command(
    {.name = "config",
     .summary = "Print every config key with its value and meaning, as TOML",
     .example = "gfsim config --config davinci4.toml --set rob.entries=128"});

}  // namespace
}  // namespace gfsim::cli
