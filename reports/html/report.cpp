#include "reports/html/report.h"

#include "reports/html/page.h"
#include "reports/html/run_data.h"

namespace gfsim {

extern const std::string_view report_script;

namespace {

// With D3, the scripts and a diff's lists, a report then stays under 10 MB.
constexpr std::size_t bytes_for_runs = 8'500'000;

nlohmann::ordered_json empty_report() {
  return {{"format", "gfsim-report"}, {"format_version", 2}, {"runs", nlohmann::ordered_json::array()}};
}

}  // namespace

Omissions write_run_report(const ReportedRun& reported, const Selection& selection, TextSink& out) {
  Omissions omissions;
  nlohmann::ordered_json report = empty_report();
  report["runs"].push_back(
      run_data(reported, selection, Highlights(*reported.run), bytes_for_runs, omissions));
  write_page(report_script, report, out);
  return omissions;
}

Omissions write_diff_report(const std::array<ReportedRun, 2>& sides, const analysis::Diff* diff,
                            const Selection& selection, TextSink& out) {
  std::vector<Highlights> highlights;
  for (const ReportedRun& side : sides) {
    if (side.run != nullptr) highlights.emplace_back(*side.run);
  }
  Omissions omissions;
  if (highlights.empty() && selection.narrows())
    omissions.push_back("is not narrowed by " + selection.text() + ": a summary has no timeline");
  nlohmann::ordered_json report = empty_report();
  report["titles"] = {sides[0].title, sides[1].title};
  if (diff != nullptr) report["diff"] = diff_data(*diff, highlights, omissions);
  report["omissions"] = omissions;
  for (const ReportedRun& side : sides) {
    if (side.run == nullptr) continue;
    require_block(*side.run, selection);
    const std::string name = &side == sides.data() ? "before" : "after";
    Omissions own;
    nlohmann::ordered_json data =
        run_data(side, selection, highlights[report["runs"].size()], bytes_for_runs / highlights.size(), own);
    data["side"] = name;
    report["runs"].push_back(std::move(data));
    for (const std::string& omission : own)
      omissions.push_back(std::string("of the run ").append(name).append(" ").append(omission));
  }
  write_page(report_script, report, out);
  return omissions;
}

}  // namespace gfsim
