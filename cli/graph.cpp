#include "backends/graph/file.h"
#include "cli/graph_options.h"
#include "sim/graph_json.h"
#include "support/error.h"
#include "support/output.h"
#include "topologies/examples/examples.h"

namespace gfsim::cli {
namespace {

class GraphCommand final : public Command {
 public:
  Options options() override {
    return config_.options() +
           Options{graph_.option(),
                   {"--example", &example_, "NAME", "An example topology, in place of DavinciOO", false,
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
    const FrozenGraph graph = example_.empty() ? graph_.load(config_) : load_example();
    const bool dot =
        format_.empty() ? output_.ends_with(".dot") || output_.ends_with(".gv") : format_ == "dot";
    Outputs outputs({config_.path(), graph_.path});
    outputs.open(output_.empty() ? "-" : output_)->write(dot ? to_dot(*graph) : to_json(*graph) + "\n");
    outputs.commit();
    if (config_.path() != config_.name) note("used the shipped " + config_.path());
    return Exit::fine;
  }

 private:
  FrozenGraph load_example() const {
    if (graph_.chosen() || !config_.name.empty()) throw Error("give one of --example, --config and --graph");
    return with_constants(*examples::elaborate(example_), config_.assignments);
  }

  ConfigOptions config_;
  GraphOption graph_;
  std::string example_, format_, output_ = "-";
};

const Registration<GraphCommand> graph_command(
    {.name = "graph",
     .summary = "Print the frozen graph of a config or an example, as JSON or DOT",
     .example = "gfsim graph --config davinci4.toml --format dot"});

}  // namespace
}  // namespace gfsim::cli
