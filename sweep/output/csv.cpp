#include "sweep/output/csv.h"

#include "support/text.h"

namespace gfsim::sweep {
namespace {

// A spreadsheet would take such a name for a formula. With ./ before it, it is still the same file.
std::string trace_cell(const std::string& name) {
  if (name == "-") return "<stdin>";
  return (name.find_first_of("=+-@") == 0 ? "./" : "") + printable(name);
}

}  // namespace

void write_cells(const Cells& cells, TextSink& out) {
  std::string line;
  for (const std::string& cell : cells) {
    const bool quoted = cell.find_first_of(",;\"") != std::string::npos || trimmed(cell) != cell;
    if (quoted) line += '"';
    for (const char c : cell) line.append(c == '"' ? 2 : 1, c);
    line += quoted ? "\"," : ",";
  }
  line.back() = '\n';
  out.write(line);
}

Cells header_cells(const Study& study) {
  Cells cells{"trace"};
  for (const Axis& axis : study.space.axes()) cells.emplace_back(axis.key());
  std::ranges::move(Outcome::columns(study.lane_kinds), std::back_inserter(cells));
  return cells;
}

Cells row_cells(const Study& study, const Outcomes& outcomes, std::size_t row) {
  Cells cells{trace_cell(study.traces[study.trace_of(row)])};
  for (std::size_t axis = 0; axis < study.space.axes().size(); ++axis) {
    cells.push_back(study.space.value_text(study.point_of(row), axis));
  }
  std::ranges::move(outcomes[row].cells(study.lane_kinds.size()), std::back_inserter(cells));
  return cells;
}

void write_csv(const Results& results, TextSink& out) {
  write_cells(header_cells(results.study), out);
  for (std::size_t row = 0; row < results.study.rows(); ++row)
    write_cells(row_cells(results.study, results.outcomes, row), out);
}

}  // namespace gfsim::sweep
