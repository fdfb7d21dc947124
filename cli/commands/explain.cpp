#include <nlohmann/json.hpp>

#include "backends/choice.h"
#include "cli/commands/run_rtl.h"
#include "cli/huge_pages.h"
#include "cli/input_options.h"
#include "cli/machine_options.h"
#include "cli/view_options.h"
#include "reports/run/explanation.h"
#include "reports/run/summary.h"

namespace gfsim::cli {
namespace {

class ExplainCommand final : public Command {
 public:
  Options options() override {
    return machine_.options() + input_.options() +
           Options{backend_option(backend_),
                   {"--json", &json_, "", "Print JSON instead of text"},
                   {"--summary-out", &summary_path_, "FILE",
                    "Write the run's summary and the explanation as JSON"},
                   {"--what-ifs",
                    &what_ifs_,
                    "WHICH",
                    "On a long trace, useful leaves out those that provably gain at most 1%",
                    false,
                    {"useful", "all", "none"}}} +
           views_.options() + rtl_.backend_options();
  }

  Exit run() override {
    prefer_huge_pages();
    const BackendChoice backend = rtl_.backend(*this, backend_);
    Config config = machine_.load();
    config.keep_graph();
    input_.check(*this, *config.elaborate());
    Outputs outputs(input_.files(machine_.path()));
    const std::array summaries{outputs.open(summary_path_), outputs.open(json_ ? "-" : "")};
    Views views(views_.open(outputs));
    const std::string heading = input_.heading() + machine_.heading();
    const std::string title = report_title(input_.name(), machine_.path(), machine_.assignments);

    const analysis::RecordedRun run = input_.record(
        *this, config, views.observed({.backend = backend, .keep_exceptions = true}, input_.is_trace()));
    for (const std::string& message : run.result.notes) note(message);
    if (run.result.status == Status::paused)
      throw Error("the run was stopped by --max-cycles, so it has no critical path");
    std::optional<analysis::Explanation> explanation;
    if (!run.result.deadlocked()) {
      explanation = analysis::explain(run);
      // Each what-if is another machine, and every back end gives the same cycles.
      if (what_ifs_ != "none") add_what_ifs(*explanation, run, default_backend, what_ifs_ == "all");
    }

    for (OutputFile* file : summaries) {
      if (file != nullptr)
        write_summary(explanation ? explanation_object(*explanation, run) : summary_object(run.result),
                      run.result, *file);
    }
    const std::string text =
        explanation ? explanation_text(*explanation, run, heading) : heading + summary_text(run.result);
    for (const std::string& warning : json_ ? run.result.warnings() : std::vector<std::string>())
      note(warning);
    outputs.commit((json_ ? "" : text) +
                   write_views(views, title, run, explanation ? &*explanation : nullptr));
    return explanation ? Exit::fine : report_stuck(run.result);
  }

 private:
  MachineOptions machine_;
  InputOptions input_;
  RtlRun rtl_;
  std::string backend_, summary_path_, what_ifs_ = "useful";
  ViewOptions views_;
  bool json_ = false;
};

const Registration<ExplainCommand> explain_command(
    {"explain", "Say why a run takes as long as it does, and what would make it faster",
     "gfsim explain --config davinci4.toml --trace softmax.pto"});

}  // namespace
}  // namespace gfsim::cli
