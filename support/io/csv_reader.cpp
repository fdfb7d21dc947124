#include "support/io/csv_reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"

namespace gfsim {

bool CsvReader::next_of_any_width(std::vector<std::string>& fields) {
  while (const std::optional<std::string_view> line = lines_.next()) {
    const std::string_view unquoted = line->substr(line->starts_with('"') ? 1 : 0);
    if (lines_.number() == 1 && unquoted.size() > 4 && equal_ignoring_case(unquoted.substr(0, 4), "sep=")) {
      separator_ = unquoted[4];
      continue;
    }
    if (trimmed(*line).empty()) continue;
    if (separator_ == 0)
      separator_ =
          std::ranges::max({',', ';', '\t'}, {}, [&](char c) { return std::ranges::count(*line, c); });
    split(*line, fields);
    if (!std::ranges::all_of(fields, &std::string::empty)) return true;
  }
  return false;
}

bool CsvReader::next(std::vector<std::string>& fields) {
  if (!next_of_any_width(fields)) return false;
  if (width_ == 0) width_ = fields.size();
  if (fields.size() != width_)
    lines_.fail(fmt::format("this row has {} fields and the header has {}{}", fields.size(), width_,
                            lines_.lacks_line_end() ? ": the file is cut short" : ""));
  return true;
}

void CsvReader::split(std::string_view line, std::vector<std::string>& fields) {
  fields.assign(1, "");
  bool in_quotes = false;
  for (std::size_t i = 0, row_bytes = 0; i < line.size() || in_quotes; ++row_bytes) {
    if (row_bytes > LineReader::max_line_bytes) lines_.fail("a quote is still open after 1 MiB");
    if (i == line.size()) {
      const std::optional<std::string_view> more = lines_.next();
      if (!more) lines_.fail("the file ends inside quotes: it is cut short");
      fields.back() += '\n';
      line = *more;
      i = 0;
      continue;
    }
    const char c = line[i++];
    if (c == '"' && in_quotes && line.substr(i).starts_with('"'))
      fields.back() += line[i++];
    else if (c == '"' && (in_quotes || trimmed(fields.back()).empty()))
      in_quotes = !in_quotes;
    else if (c == separator_ && !in_quotes)
      fields.emplace_back();
    else
      fields.back() += c;
  }
  for (std::string& field : fields)
    if (const std::string_view bare = trimmed(field); bare.size() < field.size()) field = std::string(bare);
}

}  // namespace gfsim
