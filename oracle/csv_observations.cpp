#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "oracle/row_fields.h"
#include "support/error.h"
#include "support/io/csv_reader.h"
#include "support/nearest.h"

namespace gfsim::oracle {
namespace {

using ColumnOfField = std::vector<std::optional<std::size_t>>;

[[noreturn]] void refuse_header(const std::vector<std::string>& header, const RowFields& fields,
                                std::string_view missing, const LineReader& lines) {
  if (header[0].find("_cycle=") != std::string::npos)
    lines.fail("this is a --dump-cycles text and no CSV; give it as --reference");
  std::vector<std::string_view> unused, needed;
  for (const std::string& name : header)
    if (!fields.find(name) && name.size() < 2 * missing.size()) unused.push_back(name);
  for (const RowFields::Names& names : std::span(fields.names()).subspan(sequence_field))
    needed.push_back(names.csv);
  const std::string_view nearest = nearest_name(missing, unused);
  lines.fail(fmt::format("the header has no column '{}'{}; it needs {}, as --timestamps-out writes them",
                         missing, nearest.empty() ? "" : fmt::format(" (is '{}' misspelt?)", nearest),
                         fmt::join(needed, ", ")));
}

ColumnOfField find_columns(const std::vector<std::string>& header, const RowFields& fields,
                           const LineReader& lines) {
  ColumnOfField columns(fields.names().size());
  for (std::size_t column = 0; column < header.size(); ++column) {
    const std::optional<std::size_t> field = fields.find(header[column]);
    if (!field) continue;
    if (columns[*field]) lines.fail(fmt::format("two columns give '{}'", fields.names()[*field].csv));
    columns[*field] = column;
  }
  for (std::size_t field = sequence_field; field < columns.size(); ++field)
    if (!columns[field]) refuse_header(header, fields, fields.names()[field].csv, lines);
  return columns;
}

// For each field, whether some row lacks it: a token may pass no lane, or go round a stage.
std::vector<bool> fields_with_gaps(const Observations& seen, std::size_t fields) {
  std::vector<bool> gaps(fields);
  for (const Observation& row : seen.rows) {
    if (row.lane == no_lane) gaps[engine_field] = gaps[lane_field] = true;
    for (std::size_t field = first_stage_field; field < fields; ++field)
      if (row.stamps[field - first_stage_field] == never) gaps[field] = true;
  }
  return gaps;
}

}  // namespace

Observations read_timestamps_csv(InputFile file, const Subject& subject, const Observations& ours) {
  CsvReader csv(std::move(file));
  std::vector<std::string> header, cells;
  if (!csv.next(header)) throw Error(csv.lines().name() + ": the file is empty");
  const RowFields fields(subject);
  const ColumnOfField columns = find_columns(header, fields, csv.lines());
  const std::vector<bool> may_be_empty = fields_with_gaps(ours, columns.size());
  Observations seen{.name = "expected",
                    .has_opcodes = columns[opcode_field].has_value(),
                    .has_engines = columns[engine_field].has_value(),
                    .has_lanes = columns[lane_field].has_value()};
  while (csv.next(cells)) {
    Observation& row = seen.rows.emplace_back();
    std::fill_n(row.stamps.begin(), subject.stages(), never);
    for (std::size_t field = 0; field < columns.size(); ++field) {
      const auto column = columns[field];
      if (column && !(cells[*column].empty() && may_be_empty[field]))
        fields.set(row, field, header[*column], cells[*column], csv.lines());
    }
    fields.refuse_cut_row(row, csv.lines());
  }
  if (seen.rows.empty()) csv.lines().fail("there are no rows below the header");
  return seen;
}

}  // namespace gfsim::oracle
