#include "backends/graph/file.h"
#include "backends/graph/graph_model.h"
#include "cli/machine_options.h"
#include "sim/graph_json.h"
#include "support/error.h"
#include "support/output.h"
#include "topologies/examples/examples.h"

namespace gfsim::cli {
namespace {

class GraphCommand final : public Command {
 public:
  Options options() override {
    return machine_.options() +
           Options{{"--example", &example_, "NAME", "An example topology, in place of a config", false,
                    examples::names()},
                   {"--format",
                    &format_,
                    "FORMAT",
                    "JSON to run or share, or DOT for Graphviz. By default JSON, unless "
                    "the output is *.dot or *.gv",
                    false,
                    {"json", "dot"}},
                   {"-o,--output", &output_, "FILE", "Where to write it"}};
  }

  Exit run() override {
    const FrozenGraph graph = (example_.empty() ? machine_.load() : load_example()).elaborate();
    const bool dot =
        format_.empty() ? output_.ends_with(".dot") || output_.ends_with(".gv") : format_ == "dot";
    Outputs outputs({machine_.path()});
    outputs.open(output_.empty() ? "-" : output_)->write(dot ? to_dot(*graph) : to_json(*graph) + "\n");
    outputs.commit();
    if (machine_.path() != machine_.config + machine_.graph) note("used the shipped " + machine_.path());
    return Exit::fine;
  }

 private:
  Config load_example() const {
    if (!machine_.path().empty()) throw Error("give one of --example, --config and --graph");
    Config config(graph_model(examples::elaborate(example_)));
    apply(config, machine_.assignments);
    return config;
  }

  MachineOptions machine_;
  std::string example_, format_, output_ = "-";
};

const Registration<GraphCommand> graph_command(
    {.name = "graph",
     .summary = "Print the frozen graph of a config or an example, as JSON or DOT",
     .example = "gfsim graph --config davinci4.toml --format dot"});

}  // namespace
}  // namespace gfsim::cli
