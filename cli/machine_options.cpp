#include "cli/machine_options.h"

#include "backends/choice.h"
#include "backends/graph/file.h"
#include "backends/graph/graph_model.h"
#include "cli/python_models.h"
#include "support/output.h"
#include "support/resources.h"
#include "topologies/ascend/model.h"
#include "topologies/davinci/chip.h"
#include "topologies/davinci/model.h"

namespace gfsim::cli {

std::vector<ModelPtr>& models() {
  static std::vector<ModelPtr> all{davinci::model(), ascend::model(), davinci::chip_model()};
  return all;
}

Option model_option() {
  return {"--model",
          {},
          "FILE[:NAME]",
          "A model that is written in Python: the file's only one, or the one named"};
}

Config load_config(const std::string& name) {
  if (names_python_model(name)) return Config(python_loader()(name));
  return Config::load(local_or_shipped(name, "configs"), models());
}

Options MachineOptions::options() {
  return {{"--config", &config, "FILE",
           "A TOML config, or the bare name of a shipped one. Without it, the defaults"},
          {"--graph", &graph, "FILE",
           "A frozen graph, in place of a config. Its keys are its constants and sizes"},
          {"--set", &assignments, "KEY=VALUE", "Override a key, such as rob.entries=128; may be repeated"}};
}

std::string MachineOptions::path() const {
  if (names_python_model(config)) return python_model_path(config);
  return config.empty() ? graph : local_or_shipped(config, "configs");
}

Config MachineOptions::read() const {
  if (!config.empty() && !graph.empty()) throw Error("give --config or --graph, not both");
  if (!graph.empty()) return Config(graph_model(load_graph(graph)));
  return config.empty() ? Config(models().front()) : load_config(config);
}

Config MachineOptions::load() const {
  Config loaded = read();
  apply(loaded, assignments);
  for (const std::string& message : loaded.notes()) note(message);
  return loaded;
}

std::string MachineOptions::heading() const {
  if (!graph.empty()) return "graph: " + graph + "\n";
  if (names_python_model(config)) return "model: " + path() + "\n";
  return "config: " + (config.empty() ? "the defaults" : path()) + "\n";
}

Option backend_option(std::string& name) {
  name = backend_names().front();
  return {"--backend", &name,          "NAME", "How to run the model; all give the same results",
          false,       backend_names()};
}

void apply(Config& config, const std::vector<std::string>& assignments, std::string_view option) {
  for (const std::string& assignment : assignments) {
    try {
      config.set(assignment);
    } catch (const Error& error) {
      throw Error(std::string(option) + ": " + error.what());
    }
  }
}

}  // namespace gfsim::cli
