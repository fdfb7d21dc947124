// Cuts a stream into JSON values, so that simdjson can take them one at a time out of a small buffer.
// Nothing here says that a value is valid.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "support/input.h"

namespace gfsim::pto {

inline constexpr std::string_view json_spaces = " \t\r\n";

// The length of the value that `text` starts with, going by quotes and brackets; npos if it does not end.
std::size_t json_value_length(std::string_view text);
std::uint32_t count_newlines(std::string_view text);
// JSON's integers have no limit, but simdjson refuses those beyond 64 bits. This gives them an exponent.
std::string with_long_integers_as_reals(std::string_view text);

class JsonCursor {
 public:
  static constexpr std::size_t padding = 64;  // readable bytes after any text that is handed out

  explicit JsonCursor(InputFile file);

  // Moves past white space; false at the end of the input.
  bool skip_space() {
    for (; next_ != end_ || refill(); ++next_) {
      const char c = *next_;
      if (c != '\n' && c != ' ' && c != '\r' && c != '\t') return true;
      line_ += c == '\n';
    }
    return false;
  }
  // Moves past white space and then `token`, if that comes next.
  bool accept(char token) {
    if (!skip_space() || *next_ != token) return false;
    ++next_;
    return true;
  }
  void expect(char token, std::string_view expectation);
  void advance(std::string_view text, std::uint64_t newlines) {
    next_ += text.size();
    line_ += newlines;
  }

  // The views below last until the cursor is used again.
  std::string_view buffered() const { return {next_, end_}; }
  // The same, having read on so that a record of any usual length is there in full.
  std::string_view ahead() {
    if (buffered().size() < longest_guess) refill();
    return buffered();
  }
  // A quick guess at the text of the next record. It is right if it is valid JSON.
  std::string_view likely_record();
  // The text of the next value. One that is cut or too long is an Error.
  std::string_view value();

  std::uint64_t line() const { return line_; }
  const InputFile& file() const { return file_; }
  [[noreturn]] void fail(const std::string& message);
  [[noreturn]] void fail_expecting(std::string_view expectation);

 private:
  static constexpr std::size_t longest_guess = 4096;

  bool refill();

  InputFile file_;
  std::unique_ptr<char[]> buffer_;
  const char *next_, *end_;
  std::uint64_t line_ = 1;
  bool record_per_line_ = true, ended_ = false;
};

// The start of `text`, fit for a message: short, on one line and in quotes.
std::string excerpt(std::string_view text);

}  // namespace gfsim::pto
