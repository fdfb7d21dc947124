// A pipeline diagram for the terminal.
#pragma once

#include "reports/views/selection.h"

namespace gfsim {

inline constexpr std::size_t timeline_rows = 200, timeline_columns = 64;

// A row for each of the first instructions selected. It says itself what it leaves out.
std::string text_timeline(const analysis::RecordedRun& run, const Selection& selection);

}  // namespace gfsim
