// The HTML report of a run, or of a diff. Its scripts are in report/.
#pragma once

#include "reports/diff.h"
#include "reports/explain.h"
#include "reports/html/levels.h"
#include "support/output.h"

namespace gfsim {

struct ReportedRun {
  const RecordedRun& run;
  LevelStatistics& levels;         // they observed the selected cores
  const Explanation* explanation;  // null only after a deadlock
};

// Titles name the inputs, with no folders.
Omissions write_run_report(const std::string& title, const ReportedRun& reported, const Selection& selection,
                           TextSink& out);
// `runs` holds the run before and the run after, or nothing if the diff is of summaries.
Omissions write_diff_report(const std::array<std::string, 2>& titles, const Diff& diff,
                            std::span<const ReportedRun> runs, const Selection& selection, TextSink& out);

}  // namespace gfsim
