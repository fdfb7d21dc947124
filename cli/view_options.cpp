#include "cli/view_options.h"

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
          {"--block", &block_, "N", "Narrow the views to the core of this block"}};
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

std::string report_title(const TraceOption& trace, const ConfigOptions& config) {
  std::string title = (trace.name == "-" ? "standard input" : file_name(trace.name)) + " on " +
                      (config.name.empty() ? "the defaults" : file_name(config.name));
  for (const std::string& assignment : config.assignments) title += ", " + assignment;
  return title;
}

std::string write_views(Views& views, const std::string& title, const RecordedRun& run,
                        const Explanation* explanation) {
  Views::Written written = views.write(title, run, explanation);
  for (const std::string& message : written.notes) note(message);
  return std::move(written.timeline);
}

}  // namespace gfsim::cli
