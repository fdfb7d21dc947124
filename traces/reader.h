#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "traces/launch.h"
#include "traces/record.h"

namespace gfsim::pto {

enum class Format : std::uint8_t { json_lines, canonical, assembly };
constexpr std::string_view name_of(Format format) {
  return format == Format::assembly ? "assembly" : format == Format::canonical ? "canonical" : "jsonl";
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

  // The rest is for programs. A trace gives nothing, 0 and null.
  virtual std::optional<Target> target() const { return std::nullopt; }
  virtual std::string_view program_text() const { return {}; }
  // The blocks are numbered from 0.
  virtual std::uint32_t blocks() const { return 0; }
  // One block's records, made as they are asked for. Any thread may open and read a block while others do.
  // Its notes are also this reader's.
  virtual std::unique_ptr<Reader> open_block(std::uint32_t /*block*/) const { return nullptr; }
};

// Opens a file or "-" in any trace format and compression, going by content. PTO assembly is run as
// `launch` says. Only a program takes a launch that is not empty.
std::unique_ptr<Reader> open_trace(const std::string& path, const Launch& launch = {});
// The same for text in memory; `name` is for messages.
std::unique_ptr<Reader> open_trace_text(std::string text, std::string name, const Launch& launch = {});

}  // namespace gfsim::pto
