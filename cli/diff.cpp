#include <future>

#include "backends/choice.h"
#include "cli/deadlock.h"
#include "cli/diff_inputs.h"
#include "cli/huge_pages.h"
#include "cli/view_options.h"
#include "reports/diff_report.h"
#include "reports/html/page.h"
#include "reports/regression_limit.h"
#include "support/error.h"
#include "support/output.h"
#include "support/parallel.h"
#include "support/text.h"

namespace gfsim::cli {
namespace {

class DiffCommand final : public Command {
 public:
  Options options() override {
    return inputs_.options() +
           Options{{"--max-regression", &limits_, "LIMIT",
                    "Exit with status 1 if the second is slower by more than this: 2% or 100cycles"},
                   {"--summary-out", &summary_path_, "FILE", "Write the diff as JSON"}} +
           view_options_.report_options();
  }

  Exit run() override {
    prefer_huge_pages();
    if (limits_.size() > 1) throw Error("give --max-regression once");
    std::optional<RegressionLimit> limit;
    if (!limits_.empty()) limit.emplace(limits_[0]);
    sides_ = inputs_.sides();
    Outputs outputs(input_paths());
    OutputFile* summary = outputs.open(summary_path_);
    std::array<std::future<RecordedRun>, 2> running = plan_runs();
    parallel_for(running.size(), [&](std::size_t side) {
      if (running[side].valid()) running[side].wait();
    });
    for (std::size_t side = 0; side < sides_.size(); ++side) {
      if (!running[side].valid()) continue;
      runs_[side] = running[side].get();
      if (side == 0 || !share_trace()) std::ranges::for_each(runs_[side]->result.notes, note);
      if (runs_[side]->result.deadlocked() == nullptr) continue;
      note("nothing to compare: " + sides_[side].name() + " does not finish");
      return report_deadlock(runs_[side]->result);
    }
    const Diff result = runs_[0] ? diff(*runs_[0], *runs_[1], default_backend) : diff_outlines();

    if (summary != nullptr) summary->write(diff_json(result));
    std::string text =
        diff_text(result, "before: " + sides_[0].name() + "\nafter: " + sides_[1].name() + "\n");
    const Time most = limit ? limit->most_cycles(result.before.cycles) : result.after.cycles;
    const bool regressed = result.after.cycles > most;
    if (limit)
      text += std::string(regressed ? "\nREGRESSION: over" : "\nwithin") + " the limit of " + limits_[0] +
              ", which allows " + counted(most, "cycle") + "\n";
    outputs.commit(text);
    return regressed ? Exit::difference : Exit::fine;
  }

 private:
  std::vector<std::string> input_paths() const {
    std::vector<std::string> paths;
    for (const DiffSide& side : sides_)
      paths.insert(paths.end(),
                   {side.summary.empty() ? side.trace.path() : side.summary, side.config.path()});
    return paths;
  }

  bool share_trace() const {
    return sides_[0].summary.empty() && sides_[0].trace.name == sides_[1].trace.name;
  }

  // A run for each side that is no summary, which is done by the thread that waits for it.
  std::array<std::future<RecordedRun>, 2> plan_runs() {
    std::array<std::future<RecordedRun>, 2> running;
    std::shared_future<std::shared_ptr<const pto::Trace>> trace;
    for (std::size_t side = 0; side < sides_.size(); ++side) {
      const DiffSide& input = sides_[side];
      if (!input.summary.empty()) continue;
      const auto load = [&input] {
        return std::make_shared<const pto::Trace>(pto::load_trace(input.trace.path()));
      };
      if (side == 0 || !share_trace()) trace = std::async(std::launch::deferred, load);
      running[side] = std::async(std::launch::deferred, [config = input.config.load(), trace] {
        return record_run(config, trace.get(), {.backend = default_backend});
      });
    }
    return running;
  }

  Diff diff_outlines() const {
    RunOutline before = read_summary(sides_[0].summary);
    return diff(std::move(before),
                runs_[1] ? outline_of(*runs_[1], critical_path(*runs_[1])) : read_summary(sides_[1].summary));
  }

  DiffInputs inputs_;
  ViewOptions view_options_;
  std::vector<std::string> limits_;  // a list, so that an empty limit is an error and not an open gate
  std::string summary_path_;
  std::array<DiffSide, 2> sides_;
  std::array<std::optional<RecordedRun>, 2> runs_;  // empty for a summary
};

const Registration<DiffCommand> diff_command(
    {"diff", "Say which changes between two traces, configs or summaries cost cycles",
     "gfsim diff --trace softmax.pto --config davinci1.toml --config davinci4.toml"});

}  // namespace
}  // namespace gfsim::cli
