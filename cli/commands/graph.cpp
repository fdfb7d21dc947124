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
                    "JSON to run or share, DOT for Graphviz, or ACIR as MLIR text. By default JSON, unless "
                    "the output is *.dot, *.gv or *.mlir",
                    false,
                    {"json", "dot", "mlir"}},
                   {"-o,--output", &output_, "FILE", "Where to write it"}};
  }

  Exit run() override {
    const FrozenGraph graph = (example_.empty() ? machine_.load() : load_example()).elaborate();
    Outputs outputs({machine_.path()});
    outputs.open(output_.empty() ? "-" : output_)->write(text_of(*graph));
    outputs.commit();
    if (!(machine_.config + machine_.graph).starts_with(machine_.path()))
      note("used the shipped " + machine_.path());
    return Exit::fine;
  }

 private:
  std::string text_of(const Graph& graph) const {
    const auto is = [&](std::string_view format, std::string_view ending) {
      return format_.empty() ? output_.ends_with(ending) : format_ == format;
    };
    if (is("dot", ".dot") || is("dot", ".gv")) return to_dot(graph);
    return is("mlir", ".mlir") ? to_acir(graph) : to_json(graph) + "\n";
  }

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
     .summary = "Print the frozen graph of a config or an example, as JSON, DOT or MLIR",
     .example = "gfsim graph --config davinci4.toml --format dot"});

}  // namespace
}  // namespace gfsim::cli
