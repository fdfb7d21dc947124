#include "backends/choice.h"
#include "cli/deadlock.h"
#include "cli/huge_pages.h"
#include "cli/model_options.h"
#include "cli/view_options.h"
#include "reports/explain_report.h"
#include "reports/summary.h"
#include "support/output.h"

namespace gfsim::cli {
namespace {

class ExplainCommand final : public Command {
 public:
  Options options() override {
    return config_.options() + trace_.options() +
           Options{{"--summary-out", &summary_path_, "FILE",
                    "Write the run's summary and the explanation as JSON"},
                   {"--what-ifs",
                    &what_ifs_,
                    "WHICH",
                    "On a long trace, useful leaves out those that provably gain at most 1%",
                    false,
                    {"useful", "all", "none"}}} +
           views_.options();
  }

  Exit run() override {
    prefer_huge_pages();
    const davinci::Config config = config_.load();
    Outputs outputs({config_.path(), trace_.path(), trace_.launching.file()});
    OutputFile* summary = outputs.open(summary_path_);
    Views views(views_.open(outputs));
    const std::string heading = trace_.heading() + config_.heading(), title = report_title(trace_, config_);

    const RecordedRun run = views.record(config, *trace_.open(), {.backend = default_backend},
                                         what_ifs_ == "none" ? Keep::prices : Keep::program);
    for (const std::string& message : run.result.notes) note(message);
    if (run.result.deadlocked() != nullptr) {
      if (summary != nullptr) summary->write(summary_json(run.result));
      outputs.commit(heading + summary_text(run.result) + write_views(views, title, run));
      return report_deadlock(run.result);
    }
    Explanation explanation = explain(run);
    if (what_ifs_ != "none") add_what_ifs(explanation, run, default_backend, what_ifs_ == "all");

    if (summary != nullptr) summary->write(explanation_json(explanation, run.result));
    outputs.commit(explanation_text(explanation, run.result, heading) +
                   write_views(views, title, run, &explanation));
    return Exit::fine;
  }

 private:
  ConfigOptions config_;
  TraceOption trace_;
  std::string summary_path_, what_ifs_ = "useful";
  ViewOptions views_;
};

const Registration<ExplainCommand> explain_command(
    {"explain", "Say why a trace takes as long as it does, and what would make it faster",
     "gfsim explain --config davinci4.toml --trace softmax.pto"});

}  // namespace
}  // namespace gfsim::cli
