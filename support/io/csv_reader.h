// CSV as spreadsheets and scripts save it: quoted or not, and separated by commas, semicolons or tabs.
#pragma once

#include <string>
#include <vector>

#include "support/io/line_reader.h"

namespace gfsim {

class CsvReader {
 public:
  // A first line such as `sep=;` sets the separator. Otherwise, unless one is given, the first row decides.
  explicit CsvReader(InputFile file, char separator = 0) : lines_(std::move(file)), separator_(separator) {}

  // The next row with anything in it; false at the end. The first row decides the
  // number of fields, and a row with another number is an Error.
  bool next(std::vector<std::string>& fields);
  bool next_of_any_width(std::vector<std::string>& fields);
  const LineReader& lines() const { return lines_; }

 private:
  void split(std::string_view line, std::vector<std::string>& fields);

  LineReader lines_;
  char separator_;
  std::size_t width_ = 0;
};

}  // namespace gfsim
