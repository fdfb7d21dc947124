#include "cli/run_graph.h"

#include "backends/graph/run.h"
#include "cli/deadlock.h"
#include "reports/occupancy_csv.h"
#include "reports/run/summary.h"
#include "reports/views/graph_perfetto.h"
#include "support/error.h"
#include "support/progress.h"

namespace gfsim::cli {

Options GraphRun::options() {
  return Options{graph_.option()} + tokens_.options() +
         Options{{"--tokens-out", &sink_tokens_path_, "FILE",
                  "With --graph: write the sinks' tokens as JSON Lines"},
                 {"--observed-out", &observed_path_, "FILE",
                  "With --graph: write what each observe sees, likewise"}};
}

bool GraphRun::chosen(const Command& command) const {
  check_graph_usage(command,
                    {"--backend", "--summary-out", "--occupancy-out", "--perfetto-out", "--cycles",
                     "--rtl-dir", "--rtl-patience", "--waves-out"},
                    {"--tokens-out", "--observed-out"});
  if (command.given.contains("--graph") && !graph_.chosen()) throw Error("--graph needs the name of a file");
  return graph_.chosen();
}

Exit GraphRun::run(const Command& command, const Shared& shared) const {
  if (graph_.path == "-" && tokens_.path == "-")
    throw Error("--graph and --tokens cannot both be standard input");
  const FrozenGraph graph = graph_.load(shared.config);
  const std::unique_ptr<TokenSupply> supply = tokens_.open(graph, command);
  Outputs outputs({graph_.path, tokens_.path});
  OutputFile* summary = outputs.open(shared.summary_path);
  OutputFile* occupancy = outputs.open(shared.occupancy_path);
  RunOptions options{.meter_everything = occupancy != nullptr, .until = tokens_.max_cycles};
  if (OutputFile* file = outputs.open(sink_tokens_path_)) {
    options.on_token = [file](const Terminal& sink, Time time, const Word* token) {
      file->write(token_line(sink, time, token));
    };
  }
  if (OutputFile* file = outputs.open(observed_path_)) {
    options.on_observed = [file](const Terminal& place, Time time, const Word* token) {
      file->write(token_line(place, time, token, "@observe"));
    };
  }
  std::optional<GraphPerfetto> perfetto;
  const ViewRequest views = shared.views.open(outputs, shared.rtl.wants_waves());
  if (views.perfetto != nullptr) perfetto.emplace(*views.perfetto, views.selection.cycles);
  shared.rtl.open_waves(outputs, views.selection);
  options.on_machine = [&](std::uint32_t, Machine& machine) {
    if (perfetto) perfetto->observe(machine);
    shared.rtl.observe(0, machine);
  };
  Progress progress;
  options.on_progress = [&](std::uint64_t tokens, double fraction) {
    progress.update(tokens, "tokens", fraction);
  };

  const GraphResult result = run_graph(shared.backend(graph), *supply, options);

  progress.clear();
  shared.rtl.finish();
  if (perfetto) {
    for (const std::string& omission : perfetto->finish(result.cycles)) note("the Perfetto file " + omission);
  }
  if (summary != nullptr) summary->write(summary_json(result));
  if (occupancy != nullptr) write_occupancy_csv(result.occupancy, *occupancy);
  outputs.commit(graph_.heading() + tokens_.heading() + summary_text(result));
  return result.deadlock ? report_deadlock(*result.deadlock) : Exit::fine;
}

}  // namespace gfsim::cli
