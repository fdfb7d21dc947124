#include "cli/deadlock.h"
#include "cli/huge_pages.h"
#include "cli/model_options.h"
#include "cli/run_graph.h"
#include "cli/view_options.h"
#include "reports/cycle_dump.h"
#include "reports/occupancy_csv.h"
#include "reports/summary.h"
#include "reports/timestamps_csv.h"
#include "support/progress.h"

namespace gfsim::cli {
namespace {

class RunCommand final : public Command {
 public:
  Options options() override {
    return config_.options() + trace_.options(false) +
           Options{
               backend_option(backend_),
               {"--summary-out", &summary_path_, "FILE", "Write the summary as JSON"},
               {"--timestamps-out", &timestamps_path_, "FILE", "Write each instruction's timestamps as CSV"},
               {"--occupancy-out", &occupancy_path_, "FILE",
                "Write how full each queue, window and engine was, as CSV"},
               {"--dump-cycles", &dump_, "",
                "Print a line for each instruction, as the reference simulator does"}} +
           graph_.options() + views_.options() + rtl_.options();
  }

  Exit run() override {
    const BackendChoice backend = rtl_.backend(*this, backend_);
    if (graph_.chosen(*this))
      return graph_.run(*this, {config_, backend, summary_path_, occupancy_path_, views_, rtl_});
    const davinci::Config config = config_.load();
    Outputs outputs({config_.path(), trace_.path(), trace_.launching.file()});
    OutputFile* summary = outputs.open(summary_path_);
    OutputFile* occupancy = outputs.open(occupancy_path_);
    davinci::RunOptions options{.backend = backend, .meter_everything = occupancy != nullptr};
    std::optional<TimestampsCsv> timestamps;
    if (OutputFile* file = outputs.open(timestamps_path_))
      options.listeners.push_back(&timestamps.emplace(*file));
    const ViewRequest views = views_.open(outputs, rtl_.wants_waves());
    rtl_.open_waves(outputs, views.selection);
    options.on_core = [this](std::uint32_t block, Machine& machine) { rtl_.observe(block, machine); };

    std::string diagram;
    const davinci::RunResult result = simulate(config, options, views, diagram);

    rtl_.finish();
    if (timestamps) timestamps->finish();
    if (summary != nullptr) summary->write(summary_json(result));
    if (occupancy != nullptr) write_occupancy_csv(result, *occupancy);
    for (const std::string& message : result.notes) note(message);
    outputs.commit(trace_.heading() + config_.heading() + summary_text(result) + diagram);
    return result.deadlocked() == nullptr ? Exit::fine : report_deadlock(result);
  }

 private:
  davinci::RunResult simulate(const davinci::Config& config, davinci::RunOptions options,
                              const ViewRequest& request, std::string& diagram) const {
    Progress progress;
    options.on_progress = [&](std::uint64_t records, double fraction) {
      progress.update(records, "records", fraction);
    };
    const std::unique_ptr<pto::Reader> reader = trace_.open();
    if (!request.any() && !dump_) return davinci::run(config, *reader, options);
    prefer_huge_pages();
    CycleDump dump(config);
    if (dump_) dump.observe(options);
    Views views(request);
    RecordedRun run = views.record(config, *reader, options);
    progress.clear();
    diagram = write_views(views, report_title(trace_, config_), run);
    if (dump_) {
      OutputFile out("-");
      dump.write(run, out);
      out.commit();
    }
    return std::move(run.result);
  }

  ConfigOptions config_;
  TraceOption trace_;
  GraphRun graph_;
  RtlRun rtl_;
  ViewOptions views_;
  std::string backend_, summary_path_, timestamps_path_, occupancy_path_;
  bool dump_ = false;
};

const Registration<RunCommand> run_command(
    {.name = "run",
     .summary = "Simulate a trace, or a saved graph, and print how many cycles it takes",
     .example = "gfsim run --config davinci4.toml --trace softmax.pto",
     .alias = "simulate"});

}  // namespace
}  // namespace gfsim::cli
