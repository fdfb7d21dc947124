// The HTML report of a run, or of a diff. Its scripts are in report/.
#pragma once

#include "analysis/explain.h"
#include "reports/html/meters.h"
#include "support/output.h"

namespace gfsim {

namespace analysis {
struct Diff;
}

struct ReportedRun {
  std::string title;                                   // names the inputs, with no folders
  const analysis::RecordedRun* run = nullptr;          // null for a side of a diff that is a summary
  Meters* meters = nullptr;                            // they observed the run
  const analysis::Explanation* explanation = nullptr;  // if there is none, the report has no what-ifs
};

Omissions write_run_report(const ReportedRun& reported, const Selection& selection, TextSink& out);
// `diff` is null if a run did not finish.
Omissions write_diff_report(const std::array<ReportedRun, 2>& sides, const analysis::Diff* diff,
                            const Selection& selection, TextSink& out);

}  // namespace gfsim
