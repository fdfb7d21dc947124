#include "cli/commands/run_outputs.h"
#include "cli/commands/run_rtl.h"
#include "cli/huge_pages.h"
#include "cli/input_options.h"
#include "cli/machine_options.h"
#include "cli/view_options.h"
#include "reports/run/summary.h"
#include "topologies/davinci/reference/cycle_dump.h"

namespace gfsim::cli {
namespace {

class RunCommand final : public Command {
 public:
  Options options() override {
    return machine_.options() + input_.options() +
           Options{backend_option(backend_),
                   {"--json", &json_, "", "Print the summary as JSON instead of text"},
                   {"--dump-cycles", &dump_, "",
                    "Print a line for each instruction, as the reference simulator does"}} +
           files_.options() + views_.options() + rtl_.options();
  }

  Exit run() override {
    RunOptions options{.backend = rtl_.backend(*this, backend_), .keep_exceptions = json_};
    Config config = machine_.load();
    config.keep_graph();
    const FrozenGraph graph = config.elaborate();
    input_.check(*this, *graph);
    if (dump_ && (json_ || !input_.is_trace()))
      throw Error("--dump-cycles needs --trace, and does not go with --json");

    Outputs outputs(input_.files(machine_.path()));
    if (json_) json_out_ = outputs.open("-");
    files_.open(outputs, *graph, input_.is_trace(), options);
    Views views(views_.open(outputs, rtl_.wants_waves()));
    rtl_.open_waves(outputs, views.request().selection);

    std::string diagram;
    const RunResult result = simulate(config, options, views, diagram);

    rtl_.finish();
    files_.finish(result);
    for (const std::string& message : result.notes) note(message);
    if (json_) write_summary(result, *json_out_);
    for (const std::string& warning : json_ ? result.warnings() : std::vector<std::string>()) note(warning);
    outputs.commit(json_ ? diagram : input_.heading() + machine_.heading() + summary_text(result) + diagram);
    return result.deadlocked() ? report_stuck(result) : Exit::fine;
  }

 private:
  RunResult simulate(const Config& config, RunOptions options, Views& views, std::string& diagram) {
    const bool is_recorded = views.request().any() || files_.need_a_record();
    if (is_recorded || dump_) prefer_huge_pages();
    std::optional<davinci::CycleDump> dump;
    if (dump_) dump.emplace(config.elaborate()).observe(options);
    if (rtl_.wants_waves()) {
      options.on_rtl_machine = [this](std::uint32_t block, Machine& machine) {
        rtl_.observe(block, machine);
      };
      if (!is_recorded) options.observe(options.on_rtl_machine);
    }

    analysis::RecordedRun run;
    if (is_recorded) {
      run = input_.record(*this, config, views.observed(options, input_.is_trace()));
      diagram = write_views(views, report_title(input_.name(), machine_.path(), machine_.assignments), run);
      files_.write_record(run);
    } else {
      run.result = input_.run(*this, config, options, dump_ ? &run.workload : nullptr);
    }
    if (dump_) {
      OutputFile out("-");
      dump->write(*run.workload.trace, out);
      out.commit();
    }
    return std::move(run.result);
  }

  MachineOptions machine_;
  InputOptions input_;
  RunOutputs files_;
  RtlRun rtl_;
  ViewOptions views_;
  std::string backend_;
  OutputFile* json_out_ = nullptr;
  bool dump_ = false, json_ = false;
};

const Registration<RunCommand> run_command(
    {.name = "run",
     .summary = "Simulate a trace, a program or tokens, and print how long it takes",
     .example = "gfsim run --config davinci4.toml --trace softmax.pto",
     .alias = "simulate"});

}  // namespace
}  // namespace gfsim::cli
