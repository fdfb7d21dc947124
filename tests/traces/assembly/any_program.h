// What must hold for any text at all, for the fuzzer and for the mutation test.
#pragma once

#include <stdexcept>

#include "support/error.h"
#include "tests/traces/trace_text.h"
#include "traces/assembly/reader.h"
#include "traces/flow/dataflow.h"

namespace gfsim::test {

// A text is refused when it is opened, or else gives records that read back the same from JSON Lines and that
// the data flow takes. Says whether it ran. Any exception is a finding.
inline bool runs_or_is_refused(const std::string& text) {
  pto::Launch launch{.blocks = 2, .fill = "3"};
  if (text.find("%n:") != text.npos) launch.args["n"] = "130";
  std::unique_ptr<pto::Reader> reader;
  try {
    reader = pto::assembly::open_program(text, "t", launch, {.steps = 20'000, .records = 2'000});
  } catch (const Error& error) {
    const std::string_view message = error.what();
    if (!message.starts_with("t:") && !message.starts_with("--arg"))
      throw std::logic_error("no place in: " + std::string(message));
    return false;
  }
  StringSink sink;
  pto::convert_trace(*reader, pto::Format::json_lines, sink);
  if (!sink.text.empty() && cleaned(sink.text) != sink.text)
    throw std::logic_error("its records do not read back the same");
  const pto::Trace trace = pto::load_trace(*reader->open_block(1));
  for (const auto& [block, records] : trace.blocks) {
    pto::DataFlow flow(pto::Semantics::standard, 8);
    for (const pto::Record& record : records) flow.next(record);
  }
  return true;
}

}  // namespace gfsim::test
