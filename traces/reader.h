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

// Work on the text of a batch, on which its records do not depend.
struct Chore {
  std::string text;
  std::function<void(std::string_view text)> work;  // empty if there is none; bad input is an Error
};

// A stream of records in program order.
class Reader {
 public:
  virtual ~Reader() = default;

  // Replaces `batch` with the next records, up to a few thousand; false at the end. Bad input is an Error.
  virtual bool next(Batch& batch) = 0;
  // In place of every `next`, for a caller that shares out its own threads: what the reader would give to a
  // thread of its own is left in `chore`. The caller does the chores in order, also that of the last call.
  virtual bool next_leaving(Batch& batch, Chore& /*chore*/) { return next(batch); }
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
