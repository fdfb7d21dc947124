// Traces as text, for the tests of readers and writers.
#pragma once

#include <string>

#include "traces/trace.h"
#include "traces/write/convert.h"

namespace gfsim::test {

inline std::string converted(const std::string& trace, pto::Format format) {
  StringSink sink;
  pto::convert_trace(*pto::open_trace_text(trace, "t"), format, sink);
  return sink.text;
}

// Everything that was read, as clean JSON Lines.
inline std::string cleaned(const std::string& trace) { return converted(trace, pto::Format::json_lines); }
inline pto::Trace loaded(const std::string& trace) {
  return pto::load_trace(*pto::open_trace_text(trace, "t"));
}

// `text` with every `from`, which it must have, turned into `to`.
inline std::string swapped(const std::string& text, const std::string& from, const std::string& to) {
  std::string result;
  std::size_t done = 0;
  for (auto at = text.find(from); at != text.npos; done = at + from.size(), at = text.find(from, done)) {
    result.append(text, done, at - done).append(to);
  }
  if (done == 0) throw std::logic_error("the text has no " + from);
  return result.append(text, done);
}

inline std::string repeated(const std::string& text, std::size_t times, const std::string& between = "") {
  std::string result;
  for (std::size_t i = 0; i < times; ++i) result.append(i == 0 ? "" : between).append(text);
  return result;
}

}  // namespace gfsim::test
