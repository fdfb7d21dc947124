// Kanata 0004, the log format of the Konata pipeline viewer.
#pragma once

#include "reports/views/selection.h"
#include "support/output.h"

namespace gfsim {

// A block is a thread. A token that is selected is written whole.
Omissions write_kanata(const analysis::RecordedRun& run, const Selection& selection, TextSink& out);

}  // namespace gfsim
