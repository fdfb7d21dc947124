#include <fmt/format.h>

#include <algorithm>
#include <bitset>

#include "oracle/row_fields.h"
#include "support/error.h"
#include "support/text.h"

namespace gfsim::oracle {
namespace {

// Dumps are often saved with other output of the same script, which is passed over.
bool is_instruction_line(std::string_view line) {
  return line.starts_with("retire_index=") || line.find("opcode=") != line.npos ||
         line.find("alloc_cycle=") != line.npos;
}

Observation parse_instruction_line(std::string_view line, const RowFields& fields, const LineReader& lines) {
  Observation row;
  std::bitset<first_stage_field + max_named_stages> given;
  while (!line.empty()) {
    const std::string_view word(line.begin(),
                                std::ranges::find_if(line, [](char c) { return c == ' ' || c == '\t'; }));
    line.remove_prefix(std::min(word.size() + 1, line.size()));
    const std::string_view key = word.substr(0, word.find('='));
    const auto names = std::ranges::find(fields.names(), key, &RowFields::Names::dump);
    if (names == fields.names().end() || key.size() == word.size()) continue;
    const auto field = static_cast<std::size_t>(names - fields.names().begin());
    if (given[field]) lines.fail(fmt::format("{}: given twice; were two lines joined?", key));
    given.set(field);
    fields.set(row, field, key, word.substr(key.size() + 1), lines);
  }
  for (std::size_t field = 0; field < fields.names().size(); ++field)
    if (!given[field])
      lines.fail(fmt::format("{}: missing{}", fields.names()[field].dump,
                             lines.lacks_line_end() ? "; the file is cut short" : ""));
  fields.refuse_cut_row(row, lines);
  return row;
}

void parse_total(std::string_view line, std::string_view name, std::optional<std::uint64_t>& total,
                 const LineReader& lines) {
  if (!line.starts_with(name) || !line.substr(name.size()).starts_with(':')) return;
  if (total) lines.fail(fmt::format("{}: given twice; the file holds more than one run", name));
  total = parse_count(trimmed(line.substr(name.size() + 1)), name, lines);
}

void refuse_cut_totals(const Observations& seen, const Subject& subject, const LineReader& lines) {
  const Time cycles = seen.span(subject);
  if (seen.stated_records.value_or(seen.rows.size()) < seen.rows.size() ||
      seen.stated_cycles.value_or(cycles) < cycles)
    lines.fail("the file ends within its totals: it is cut short");
}

}  // namespace

Observations read_dump(InputFile file, const Subject& subject) {
  const RowFields fields(subject);
  LineReader lines(std::move(file));
  Observations seen{.name = "reference"};
  while (const std::optional<std::string_view> untrimmed = lines.next()) {
    const std::string_view line = trimmed(*untrimmed);
    parse_total(line, "records", seen.stated_records, lines);
    parse_total(line, "simulated_cycles", seen.stated_cycles, lines);
    if (is_instruction_line(line) && !line.starts_with("trace:"))
      seen.rows.push_back(parse_instruction_line(line, fields, lines));
    else if (lines.lacks_line_end() && (line.starts_with("records") || line.starts_with("simulated_cycles")))
      refuse_cut_totals(seen, subject, lines);
  }
  if (seen.rows.empty())
    throw Error(lines.name() + ": no line describes an instruction. " +
                (seen.stated_records ? "Run the reference with --dump-cycles"
                                     : "--reference takes the text of --dump-cycles, and --expected a CSV"));
  std::uint64_t trace_records = 0;
  for (const auto& [block, records] : subject.trace->blocks) trace_records += records.size();
  const bool cut_after_totals = lines.lacks_line_end() && seen.stated_records > seen.rows.size();
  if (seen.rows.size() < trace_records && (!seen.stated_records || cut_after_totals))
    lines.fail(fmt::format("the dump ends after {} of the trace's {} instructions: it is cut short",
                           seen.rows.size(), trace_records));
  return seen;
}

}  // namespace gfsim::oracle
