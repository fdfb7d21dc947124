#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "traces/record.h"

namespace gfsim::pto {

enum class Format : std::uint8_t { json_lines, canonical };
constexpr std::string_view name_of(Format format) {
  return format == Format::canonical ? "canonical" : "jsonl";
}

// A stream of records in program order.
class Reader {
 public:
  virtual ~Reader() = default;

  // Replaces `batch` with the next records, up to a few thousand; false at the end. Bad input is an Error.
  virtual bool next(Batch& batch) = 0;
  virtual const std::string& name() const = 0;
  virtual Format format() const { return Format::json_lines; }
  virtual double fraction_read() const { return 0; }
  // What the user should hear about the input read so far, each thing once.
  virtual std::vector<std::string> notes() const { return {}; }
};

// Opens a file or "-" in any trace format and compression, going by content.
std::unique_ptr<Reader> open_trace(const std::string& path);
// The same for text in memory; `name` is for messages.
std::unique_ptr<Reader> open_trace_text(std::string text, std::string name);

}  // namespace gfsim::pto
