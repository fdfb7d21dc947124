#pragma once

#include "support/text.h"

namespace gfsim {

// A user's text as one cell of a CSV file, which no spreadsheet takes for a formula.
inline std::string csv_cell(std::string text) {
  text = (text.find_first_of("=+-@") == 0 ? "'" : "") + printable(std::move(text));
  if (text.find_first_of(",;\"") == std::string::npos && trimmed(text) == text) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace gfsim
