// A finished sweep, told as text, as JSON and as a page of plots.
#pragma once

#include "support/output.h"
#include "sweep/ranking/analysis.h"

namespace gfsim::sweep {

inline constexpr unsigned summary_format_version = 1;

struct Findings : Results {
  Findings(Results results, Criteria criteria_)
      : Results(std::move(results)),
        criteria(std::move(criteria_)),
        analysis(analyze(study, outcomes, criteria)) {}

  Criteria criteria;
  Analysis analysis;
};

// "64", or "16..40" for neighbouring values.
std::string level_name(const Axis& axis, const KeyEffect::Level& level);
// "key=value" for each varied key.
std::vector<std::string> assignments_of(const Space& space, std::size_t point);
// A trace's file name, or its path if another trace has the same name.
std::string short_name(const Study& study, std::size_t trace);
// One sentence: the chosen point, and why.
std::string verdict(const Findings& findings);
// "12 points on 2 traces: 22 rows ok, 2 deadlocked"
std::string tally(const Study& study, const Outcomes& outcomes);

// A sentence for each caveat.
std::vector<std::string> warnings(const Results& results);

// It is an Error if no point is chosen.
Config chosen_config(const Findings& findings);
std::string report_text(const Findings& findings);
std::string report_json(const Findings& findings);
void write_report_html(const Findings& findings, TextSink& out);

}  // namespace gfsim::sweep
