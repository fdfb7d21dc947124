// A sweep's rows as CSV.
#pragma once

#include "support/output.h"
#include "sweep/study.h"

namespace gfsim::sweep {

using Cells = std::vector<std::string>;

// The columns are trace, each varied key, and Outcome::columns.
Cells header_cells(const Study& study);
Cells row_cells(const Study& study, const Outcomes& outcomes, std::size_t row);
void write_cells(const Cells& cells, TextSink& out);

void write_csv(const Results& results, TextSink& out);

}  // namespace gfsim::sweep
