// What must hold for any text at all, for the fuzzer and for the mutation test.
#pragma once

#include <cctype>
#include <random>
#include <stdexcept>

#include "support/error.h"
#include "tests/traces/trace_text.h"
#include "traces/assembly/reader.h"
#include "traces/flow/dataflow.h"

namespace gfsim::test {

// `text` with one line moved, or one word swapped for another of its sort. Most changes of single bytes would
// get no further than the parser.
inline std::string mutated(std::string text, std::mt19937& random) {
  const auto sort_of = [](std::string_view word) {
    if (word.starts_with("pto.") || word.starts_with("arith.") || word[0] == '%' || word[0] == '!')
      return word[0];
    return word[0] == '-' || std::isdigit(word[0]) != 0 ? '0' : 'w';
  };
  const auto in_word = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("%!_.-").find(static_cast<char>(c)) != std::string_view::npos;
  };
  std::vector<std::string_view> words;
  for (auto first = std::ranges::find_if(text, in_word); first != text.end();) {
    const auto last = std::find_if_not(first, text.end(), in_word);
    words.emplace_back(first, last);
    first = std::find_if(last, text.end(), in_word);
  }
  if (words.empty()) return text;
  const auto any_offset = [&] { return text.rfind('\n', random() % text.size()) + 1; };
  if (random() % 8 == 0) {
    const std::size_t from = any_offset(), to = any_offset();
    const std::string line = text.substr(from, text.find('\n', from) + 1 - from);
    return text.erase(from, line.size()).insert(std::min(to, text.size()), line);
  }
  const std::string_view old = words[random() % words.size()];
  std::erase_if(words, [&](std::string_view word) { return sort_of(word) != sort_of(old); });
  if (sort_of(old) == '0' && random() % 2 == 0)
    words = {
        "-1", "0", "16777216", "2147483647", "1099511627776", "9223372036854775807", "-9223372036854775808"};
  return text.replace(static_cast<std::size_t>(old.data() - text.data()), old.size(),
                      std::string(words[random() % words.size()]));
}

// A text is refused with a place, or else gives records that read back the same from JSON Lines and that
// the data flow takes. Says whether it ran. Any exception is a finding.
inline bool runs_or_is_refused(const std::string& text) {
  pto::Launch launch{.blocks = 2, .fill = "3"};
  if (text.find("%n:") != text.npos) launch.args["n"] = "130";
  std::unique_ptr<pto::Reader> reader;
  StringSink sink;
  try {
    reader = pto::assembly::open_program(text, "t", launch, {.steps = 20'000, .records = 2'000});
    pto::convert_trace(*reader, pto::Format::json_lines, sink);
  } catch (const Error& error) {
    const std::string_view message = error.what();
    if (!message.starts_with("t:") && !message.starts_with("--arg"))
      throw std::logic_error("no place in: " + std::string(message));
    return false;
  }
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
