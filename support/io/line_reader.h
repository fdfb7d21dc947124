// A text file, a line at a time.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "support/input.h"

namespace gfsim {

class LineReader {
 public:
  static constexpr std::size_t max_line_bytes = 1 << 20;

  explicit LineReader(InputFile file) : file_(std::move(file)) {}

  // Without its LF, CRLF or CR, and valid until the next call. A line past the limit is an Error.
  std::optional<std::string_view> next();
  // Whether the file ended within the line just read, as a cut file mostly does.
  bool lacks_line_end() const { return lacks_line_end_; }
  const std::string& name() const { return file_.name(); }
  std::uint64_t number() const { return line_; }  // of the line just read
  // Throws an Error at the line just read.
  [[noreturn]] void fail(const std::string& message) const;

 private:
  bool read_more();

  InputFile file_;
  std::string buffer_;
  std::size_t begin_ = 0;
  std::uint64_t line_ = 0;
  bool after_carriage_return_ = false, lacks_line_end_ = false;
};

}  // namespace gfsim
