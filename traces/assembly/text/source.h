// The text of a program, and messages about places in it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace gfsim::pto::assembly {

// A place is a pointer into the text, so a Source never moves.
class Source {
 public:
  Source(std::string text, std::string name);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  std::string_view text() const { return text_; }
  const std::string& name() const { return name_; }
  std::uint32_t line_of(const char* place) const;
  // "gemm.pto:12:5: pto.tload: " and then `text`. The operation is left out if it is empty.
  std::string message(const char* place, std::string_view operation, std::string_view text) const;
  [[noreturn]] void fail(const char* place, std::string_view operation, std::string_view text) const;
  // At the start of a piece of the text.
  [[noreturn]] void fail(std::string_view piece, std::string_view operation, std::string_view text) const {
    fail(std::to_address(piece.begin()), operation, text);
  }

 private:
  std::string text_, name_;
  std::vector<std::uint32_t> line_starts_{0};
};

// A piece of the program, fit for a message: short, printable and in quotes.
std::string in_quotes(std::string_view text);

}  // namespace gfsim::pto::assembly
