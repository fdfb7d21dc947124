#include "cli/machine_options.h"
#include "support/output.h"

namespace gfsim::cli {
namespace {

class ConfigCommand final : public Command {
 public:
  Options options() override { return machine_.options(); }

  Exit run() override {
    const Config config = machine_.load();
    print("# " + machine_.heading() + config.to_toml());
    return Exit::fine;
  }

 private:
  MachineOptions machine_;
};

const Registration<ConfigCommand> config_command(
    {.name = "config",
     .summary = "Print every config key with its value and meaning, as TOML",
     .example = "gfsim config --config davinci4.toml --set rob.entries=128"});

}  // namespace
}  // namespace gfsim::cli
