#include <sstream>

#include "tests/fuzz/fuzz.h"
#include "tests/traces/trace_text.h"
#include "traces/flow/dataflow.h"
#include "traces/write/writer.h"

using namespace gfsim;

namespace {

std::string without_sequence(pto::Record record) {
  StringSink sink;
  record.sequence = 0;
  pto::make_writer(pto::Format::json_lines, sink)->write(record);
  return sink.text;
}

// A reader that has seen nothing decodes with simdjson alone, so this checks all that is recalled.
void check_lines_alone(const std::string& text, const pto::Trace& trace) {
  std::map<std::uint64_t, const pto::Record*> by_line;
  for (const auto& [block, records] : trace.blocks) {
    for (const pto::Record& record : records) {
      if (!by_line.emplace(record.line, &record).second) return;
    }
  }
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  if (lines.size() != by_line.size() || text.find('\xef') != text.npos) return;
  for (const std::string& line : lines) {
    if (!line.starts_with('{') || line.find("\"records\"") != line.npos) return;
  }
  for (const auto& [number, record] : by_line) {
    const pto::Trace alone = test::loaded(lines[number - 1]);
    fuzz::insist(without_sequence(alone.blocks.begin()->second.front()) == without_sequence(*record),
                 "a line means the same alone");
  }
}

void check_trace(const std::string& text) {
  const auto trace = fuzz::unless_refused([&] { return test::loaded(text); });
  if (!trace) return;
  check_lines_alone(text, *trace);
  for (const auto& [block, records] : trace->blocks) {
    pto::DataFlow standard(pto::Semantics::standard, 8), frozen(pto::Semantics::frozen, 8);
    for (const pto::Record& record : records) standard.next(record), frozen.next(record);
  }
  const auto document = fuzz::unless_refused([&] { return test::converted(text, pto::Format::canonical); });
  if (!document) return;
  fuzz::insist(test::converted(test::cleaned(*document), pto::Format::canonical) == *document,
               "converting there and back changes nothing");
}

}  // namespace

GFSIM_FUZZER(check_trace)
