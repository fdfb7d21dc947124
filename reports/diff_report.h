// A diff for people and as JSON, and the saved summaries that one can be made of.
#pragma once

#include "reports/diff.h"
#include "reports/explain_report.h"

namespace gfsim {

// `heading` follows the verdict, and names the inputs.
std::string diff_text(const Diff& diff, std::string_view heading = "");
std::string diff_json(const Diff& diff);

// What `run` or `explain` wrote with --summary-out, or the reference simulator did. Bad input is an Error.
RunOutline read_summary(const std::string& path);

// "3 changed TMATMUL"
std::string group_title(const ChangeGroup& group);
// "+1,024"
std::string signed_count(std::int64_t count);

}  // namespace gfsim
