#include <fmt/format.h>
#include <fmt/ranges.h>

#include <future>

#include "analysis/diff/regression_limit.h"
#include "backends/choice.h"
#include "cli/commands/diff_inputs.h"
#include "cli/huge_pages.h"
#include "cli/view_options.h"
#include "reports/diff/report.h"
#include "reports/diff/summary_file.h"
#include "support/error.h"
#include "support/text.h"
#include "support/threads/parallel.h"

namespace gfsim::cli {
namespace {

class DiffCommand final : public Command {
 public:
  Options options() override {
    return inputs_.options() +
           Options{{"--max-regression", &limits_, "LIMIT",
                    "Exit with status 1 if the second is slower by more than this: 2% or 100cycles"},
                   {"--allow", &allowed_, "KEY",
                    "With a limit and a summary: a key or table in which the machines may differ, or model, "
                    "or all"},
                   {"--summary-out", &summary_path_, "FILE", "Write the diff as JSON"}} +
           view_options_.report_options();
  }

  Exit run() override {
    prefer_huge_pages();
    if (limits_.size() > 1) throw Error("give --max-regression once");
    if (!limits_.empty()) limit_.emplace(limits_[0]);
    sides_ = inputs_.sides(*this);
    Outputs outputs(input_paths());
    OutputFile* summary = outputs.open(summary_path_);
    request_ = view_options_.open(outputs);
    read_summaries();
    simulate();
    for (std::size_t side = 0; side < sides_.size(); ++side) {
      if (!runs_[side] || runs_[side]->result.status == Status::finished) continue;
      if (!runs_[side]->result.deadlocked())
        throw Error(sides_[side].name() + " is still running at --max-cycles");
      write_report(nullptr);
      if (summary != nullptr) summary->write(unfinished_diff_json(side, runs_[side]->result));
      outputs.commit();
      note("nothing to compare: " + sides_[side].name() + " does not finish");
      return report_stuck(runs_[side]->result);
    }

    const analysis::Diff result =
        runs_[0] ? analysis::diff(*runs_[0], *runs_[1], default_backend)
                 : analysis::diff(*saved_[0], runs_[1] ? analysis::outline_of(*runs_[1]) : *saved_[1]);
    if (summary != nullptr) summary->write(diff_json(result));
    write_report(&result);
    std::string text =
        diff_text(result, "before: " + sides_[0].name() + "\nafter: " + sides_[1].name() + "\n");
    const bool passes = judge(result, text);
    outputs.commit(text);
    return passes ? Exit::fine : Exit::difference;
  }

 private:
  std::vector<std::string> input_paths() const {
    std::vector<std::string> paths;
    for (const DiffSide& side : sides_) {
      std::ranges::copy(side.input.files(side.machine.path()), std::back_inserter(paths));
      paths.push_back(side.summary);
    }
    return paths;
  }

  void tell_once(const std::vector<std::string>& messages) {
    for (const std::string& message : messages) {
      if (told_.insert(message).second) note(printable(message));
    }
  }

  void read_summaries() {
    for (std::size_t side = 0; side < sides_.size(); ++side) {
      if (sides_[side].summary.empty()) continue;
      const analysis::RunOutline& saved = saved_[side].emplace(read_summary(sides_[side].summary, models()));
      for (const auto& messages :
           {saved.warnings, saved.config ? saved.config->notes() : std::vector<std::string>()}) {
        for (const std::string& message : messages) tell_once({sides_[side].summary + ": " + message});
      }
    }
  }

  // Each side that is no summary. They read an input that they share only once.
  void simulate() {
    std::array<std::optional<Config>, 2> configs;
    std::array<std::shared_future<Workload>, 2> workloads;
    for (std::size_t side = 0; side < sides_.size(); ++side) {
      const DiffSide& own = sides_[side];
      if (saved_[side]) continue;
      configs[side] = saved_[0] ? own.config_like(*saved_[0], sides_[0].summary) : own.machine.load();
      own.input.check(*this, *configs[side]->elaborate());
      const bool is_shared = side == 1 && !saved_[0] && own.input.heading() == sides_[0].input.heading() &&
                             own.arguments == sides_[0].arguments;
      workloads[side] = is_shared
                            ? workloads[0]
                            : std::async(std::launch::deferred, [&] { return own.workload(*this); }).share();
    }
    parallel_for(sides_.size(), [&](std::size_t side) {
      if (saved_[side]) return;
      const InputOptions& input = sides_[side].input;
      const RunOptions options{.backend = default_backend, .until = input.tokens.max_cycles};
      runs_[side] = analysis::record(*configs[side], workloads[side].get(),
                                     views_[side].emplace(request_).observed(options, input.is_trace()));
    });
    for (const auto& run : runs_) {
      if (!run) continue;
      tell_once(run->result.notes);
      tell_once(run->result.warnings());
    }
  }

  // Adds what it finds to the text.
  bool judge(const analysis::Diff& result, std::string& text) const {
    std::vector<std::string> unasked;
    if (saved_[0]) {
      analysis::Asked asked = runs_[1] ? sides_[1].asked(runs_[1]->config()) : analysis::Asked();
      asked.allowed = allowed_;
      unasked = analysis::unasked_differences(result, asked);
    }
    if (!limit_) return true;
    const Time most = limit_->most_cycles(result.before.cycles);
    const bool regressed = result.after.cycles > most;
    if (regressed || unasked.empty()) {
      text += fmt::format("\n{} the limit of {}, which allows {}\n",
                          regressed ? "REGRESSION: over" : "within", limits_[0], counted(most, "cycle"));
    }
    if (unasked.empty()) return !regressed;
    text +=
        "\nNOT COMPARABLE: the two sides differ in ways that were not asked for. Save the baseline again, or "
        "allow them:\n";
    for (const std::string& difference : unasked) text += "  " + printable(difference) + "\n";
    return false;
  }

  void write_report(const analysis::Diff* result) {
    if (request_.report == nullptr) return;
    std::array<analysis::Explanation, 2> explanations;
    std::array<ReportedRun, 2> reported;
    for (std::size_t side = 0; side < sides_.size(); ++side) {
      reported[side].title = sides_[side].title();
      if (!runs_[side] || (result != nullptr && !result->simulated)) continue;
      reported[side].run = &*runs_[side];
      reported[side].meters = &views_[side]->meters();
      if (runs_[side]->result.status != Status::finished) continue;
      explanations[side] = analysis::explain(*runs_[side]);
      reported[side].explanation = &explanations[side];
    }
    for (const std::string& omission :
         write_diff_report(reported, result, request_.selection, *request_.report))
      note("the report " + omission);
  }

  DiffInputs inputs_;
  ViewOptions view_options_;
  std::vector<std::string> limits_;  // a list, so that an empty limit is an error and not an open gate
  std::vector<std::string> allowed_;
  std::string summary_path_;

  std::optional<analysis::RegressionLimit> limit_;
  ViewRequest request_;
  std::set<std::string> told_;
  std::array<DiffSide, 2> sides_;
  std::array<std::optional<Views>, 2> views_;
  // A side has one of these two.
  std::array<std::optional<analysis::RunOutline>, 2> saved_;
  std::array<std::optional<analysis::RecordedRun>, 2> runs_;
};

const Registration<DiffCommand> diff_command(
    {"diff", "Say which changes between two traces, configs or summaries cost cycles",
     "gfsim diff --trace softmax.pto --config davinci1.toml --config davinci4.toml"});

}  // namespace
}  // namespace gfsim::cli
