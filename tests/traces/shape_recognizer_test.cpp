// The shape recognizer must never show in what the reader gives or refuses.
#include <cstdlib>
#include <random>

#include "support/error.h"
#include "tests/harness/catch.h"
#include "tests/harness/files.h"
#include "tests/traces/further_fields.h"
#include "tests/traces/trace_text.h"
#include "traces/generate.h"
#include "traces/write/writer.h"

using namespace gfsim;

namespace {

struct RecognizerOff {
  RecognizerOff() { setenv("GFSIM_SHAPE_RECOGNIZER", "off", 1); }
  ~RecognizerOff() { unsetenv("GFSIM_SHAPE_RECOGNIZER"); }
  RecognizerOff(const RecognizerOff&) = delete;
  RecognizerOff& operator=(const RecognizerOff&) = delete;
};

// The records, with what a writer leaves out, and then the notes or the error.
std::string all_that_is_read(const std::string& trace) {
  StringSink out;
  const auto writer = pto::make_writer(pto::Format::json_lines, out);
  const auto put = [&](std::uint64_t number) { out.write(std::to_string(number) + " "); };
  try {
    const pto::Trace read = test::loaded(trace);
    for (const auto& [block, records] : read.blocks) {
      for (const pto::Record& record : records) {
        writer->write(record);
        put(record.line);
        for (const auto tiles :
             {record.operation->inputs, record.operation->outputs, record.operation->scratch}) {
          for (const pto::Tile* tile : tiles)
            put(tile->elements), put(tile->traits.absent), put(tile->traits.nd_or_dn);
        }
        if (record.annotations == nullptr) continue;
        put(record.annotations->issue_time);
        for (const std::uint64_t distance : record.annotations->dependencies) put(distance);
      }
    }
    for (const std::string& note : read.notes) out.write(note);
  } catch (const Error& error) {
    return std::string("refused: ") + error.what();
  }
  return out.text;
}

// Changes one byte, or one number or word, between `first` and `last`.
std::string with_mutation(std::string text, std::size_t first, std::size_t last, std::mt19937& random) {
  static const std::vector<std::string> replacements = test::split(
      "|0|1|7|00|-1|-0|1.0|1.|1e2|4294967296|99999999999999|100000000000000|18446744073709551615|"
      "100000000000000000000|0xffffffffffffffff|0xF|null|true|\"\"|\"7\"|[]|{}|[1]|1,1|,| "
      "|\n|\t|\"|\\|\\u0041|\xe9|"
      "\x01|]|}|TASSIGN|TAXPY|texp|int4|ND|Vec|line|shape|strides|address|x",
      '|');
  constexpr std::string_view delimiters = "\"{}[],: \n";
  std::size_t at = first + random() % (last - first), length = random() % 2;
  if (random() % 4 != 0) {
    // Digits are few, and matter most.
    at = std::min(last, random() % 2 == 0 ? text.find_first_of("0123456789", at)
                                          : text.find_first_not_of(delimiters, at));
    at = text.find_last_of(delimiters, at) + 1;
    length = text.find_first_of(delimiters, at) - at;
  }
  return text.replace(at, length, replacements[random() % replacements.size()]);
}

}  // namespace

TEST_CASE("the reader gives the same with and without the shape recognizer on mutated records") {
  const std::string form = GENERATE("lines", "spaced lines", "document", "hashed document");
  const std::vector<std::string> samples =
      test::split(test::further_fields + pto::generate_trace({.kernel = "random-wild", .records = 6}), '\n');
  std::mt19937 random(static_cast<std::mt19937::result_type>(form.size()));
  int accepted = 0, refused = 0;
  for (std::size_t round = 0; round < 1000; ++round) {
    // The mutated record comes once its shape is learnt, or once it is remembered too, and is not the last.
    const std::string pair = samples[round % samples.size()] + "\n" + samples[random() % 2] + "\n";
    std::string trace = test::repeated(pair, round % 2 == 0 ? 2 : 5);
    if (form.ends_with("document")) trace = test::converted(trace, pto::Format::canonical);
    if (form == "document") {
      trace = test::swapped(trace, R"("content_hash":)", R"("source_program":)");
      trace = test::swapped(trace, R"("davincioo":{)", R"("note":[1,"a"],"davincioo":{"at":2.5,)");
      if (round % 3 == 0) {
        const std::size_t second = trace.find("},\n");
        trace = trace.substr(0, second) +
                test::swapped(trace.substr(second), R"("dependencies":[])",
                              R"("issue_time":5,"dependencies":[)" +
                                  std::to_string(test::loaded(pair).blocks.at(0)[0].sequence) + "]");
      }
    }
    if (form.ends_with("lines"))
      trace = test::swapped(trace, R"("opcode")", R"("pc":"0x1","at":[2.5,3],"opcode")");
    if (form == "spaced lines")
      trace = test::swapped(test::swapped(trace, ",", ",\n "), R"({"address")", R"( {"n":1, "address")");
    const std::size_t first = trace.size() * 3 / 5, last = trace.size() * 9 / 10;
    trace = with_mutation(trace, first, last, random);
    const std::string recognized = all_that_is_read(trace);
    const RecognizerOff off;
    INFO(trace);
    REQUIRE(recognized == all_that_is_read(trace));
    ++(recognized.starts_with("refused") && recognized.find("records hash to") == std::string::npos
           ? refused
           : accepted);
  }
  CHECK(accepted > 100);
  CHECK(refused > 100);
}

TEST_CASE("a loop's records share their operations whatever labels vary, unless the recognizer is off") {
  std::string trace;
  for (int i = 0; i < 20; ++i) {
    trace +=
        test::swapped(R"({"opcode":"TEXP","line":1@,"t":@.5,"pc":"0x@","input_tiles":[],"output_tiles":[]})",
                      "@", std::to_string(i));
  }
  const auto shares = [&] {
    const pto::Trace read = test::loaded(trace);
    CHECK(read.blocks.at(0)[19].program_line == 119);
    return read.blocks.at(0)[18].operation == read.blocks.at(0)[19].operation;
  };
  CHECK(shares());
  const RecognizerOff off;
  CHECK_FALSE(shares());
}
