#include <fmt/format.h>

#include "oracle/row_fields.h"
#include "support/csv_reader.h"
#include "support/error.h"
#include "support/nearest.h"

namespace gfsim::oracle {
namespace {

using ColumnOfField = std::array<std::optional<std::size_t>, row_field_count>;

[[noreturn]] void refuse_header(const std::vector<std::string>& header, std::string_view missing,
                                const LineReader& lines) {
  if (header[0].find("_cycle=") != std::string::npos)
    lines.fail("this is a --dump-cycles text and no CSV; give it as --reference");
  std::vector<std::string_view> unused;
  for (const std::string& name : header)
    if (!find_row_field(name) && name.size() < 2 * missing.size()) unused.push_back(name);
  const std::string_view nearest = unused.empty() ? "" : nearest_name(missing, unused);
  lines.fail(fmt::format(
      "the header has no column '{}'{}; it needs sequence, alloc, rename, dispatch, issue, start, complete "
      "and "
      "retire, as --timestamps-out writes them",
      missing, edit_distance(missing, nearest) <= 2 ? fmt::format(" (is '{}' misspelt?)", nearest) : ""));
}

ColumnOfField find_columns(const std::vector<std::string>& header, const LineReader& lines) {
  ColumnOfField columns;
  for (std::size_t column = 0; column < header.size(); ++column) {
    const std::optional<RowField> field = find_row_field(header[column]);
    if (!field) continue;
    if (columns[*field]) lines.fail(fmt::format("two columns give '{}'", row_field_names[*field].csv));
    columns[*field] = column;
  }
  for (std::size_t field = 0; field < block_field; ++field)
    if (!columns[field]) refuse_header(header, row_field_names[field].csv, lines);
  return columns;
}

}  // namespace

Observations read_timestamps_csv(InputFile file) {
  CsvReader csv(std::move(file));
  std::vector<std::string> header, fields;
  if (!csv.next(header)) throw Error(csv.lines().name() + ": the file is empty");
  const ColumnOfField columns = find_columns(header, csv.lines());
  Observations seen{.name = "expected",
                    .has_opcodes = columns[opcode_field].has_value(),
                    .has_engines = columns[engine_field].has_value(),
                    .has_lanes = columns[lane_field].has_value()};
  while (csv.next(fields)) {
    Observation& row = seen.rows.emplace_back();
    for (std::size_t field = 0; field < columns.size(); ++field)
      if (const auto column = columns[field])
        set_row_field(row, static_cast<RowField>(field), header[*column], fields[*column], csv.lines());
    refuse_cut_row(row, csv.lines());
  }
  if (seen.rows.empty()) csv.lines().fail("there are no rows below the header");
  return seen;
}

}  // namespace gfsim::oracle
