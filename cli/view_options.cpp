#include "cli/view_options.h"

#include "backends/choice.h"
#include "reports/html/page.h"
#include "support/error.h"

namespace gfsim::cli {

Options ViewOptions::options() {
  return report_options() +
         Options{
             {"--perfetto-out", &perfetto_path_, "FILE",
              "Write a trace for Perfetto: engines, arrows and occupancy"},
             {"--pipeview-out", &pipeview_path_, "FILE", "Write a Kanata log for the Konata pipeline viewer"},
             {"--timeline", &timeline_, "", "Print a pipeline diagram of a short trace"}};
}

Options ViewOptions::report_options() {
  return {{"--report-out", &report_path_, "FILE", "Write a report as one HTML file that works offline"},
          {"--cycles", &cycles_, "A:B", "Narrow the views to the cycles from A up to, but not including, B"},
          {"--block", &block_, "N", "Narrow the views to this block of a trace, or source of tokens"}};
}

Selection ViewOptions::selection() const {
  Selection selection;
  if (!cycles_.empty()) selection.cycles = CycleRange::parse(cycles_);
  if (block_ == every_block) return selection;
  if (block_ > UINT32_MAX) throw Error("--block " + std::to_string(block_) + " is larger than any block_idx");
  selection.block = static_cast<std::uint32_t>(block_);
  return selection;
}

ViewRequest ViewOptions::open(Outputs& outputs, bool selection_has_other_use) const {
  const ViewRequest request{.selection = selection(),
                            .report = outputs.open(report_path_),
                            .perfetto = outputs.open(perfetto_path_),
                            .pipeview = outputs.open(pipeview_path_),
                            .timeline = timeline_};
  if (request.selection.narrows() && !request.any() && !selection_has_other_use) {
    note(request.selection.text() +
         " has no effect: it narrows only --report-out, --perfetto-out, --pipeview-out and --timeline");
  }
  return request;
}

std::string report_title(const std::string& input, const std::string& machine,
                         const std::vector<std::string>& assignments) {
  std::string title = (input == "-" ? "standard input" : file_name(input)) + " on " +
                      (machine.empty() ? "the defaults" : file_name(machine));
  for (const std::string& assignment : assignments) title += ", " + assignment;
  return title;
}

std::string write_views(Views& views, const std::string& title, const analysis::RecordedRun& run,
                        const analysis::Explanation* explanation) {
  // A report leads with the best change. What-ifs take several runs, so those of a long one are left to
  // `explain`.
  constexpr std::size_t most_tokens = 100'000;
  std::size_t tokens = 0;
  for (const analysis::RecordedCore& core : run.cores) tokens += core.executed.size();
  std::optional<analysis::Explanation> own;
  if (explanation == nullptr && views.request().report != nullptr && run.result.status == Status::finished &&
      tokens <= most_tokens) {
    explanation = &own.emplace(analysis::explain(run));
    analysis::add_what_ifs(*own, run, default_backend);
  }
  Views::Written written = views.write(title, run, explanation);
  for (const std::string& message : written.notes) note(message);
  return std::move(written.timeline);
}

}  // namespace gfsim::cli
