// CSV as spreadsheets and scripts save it: quoted or not, and separated by commas, semicolons or tabs.
#pragma once

#include <string>
#include <vector>

#include "support/line_reader.h"

namespace gfsim {

class CsvReader {
 public:
  explicit CsvReader(InputFile file) : lines_(std::move(file)) {}

  // The next row with anything in it; false at the end. The first row decides the separator and the
  // number of fields, and a row with another number is an Error.
  bool next(std::vector<std::string>& fields);
  const LineReader& lines() const { return lines_; }

 private:
  void split(std::string_view line, std::vector<std::string>& fields);

  LineReader lines_;
  char separator_ = ',';
  std::size_t width_ = 0;
};

}  // namespace gfsim
