// The reader recalls records and operands that it has seen. That must never show in what it gives.
#include "tests/harness/catch.h"
#include "tests/traces/trace_text.h"
#include "traces/generate.h"
#include "traces/write/writer.h"

using namespace gfsim;
using test::cleaned, test::loaded, test::swapped;

namespace {

// Twenty records, with '@' counting up and '#' counting down.
std::string counted_through(const std::string& pattern) {
  std::string trace;
  for (int i = 0; i < 20; ++i) {
    for (const char c : pattern)
      trace += c == '@' ? std::to_string(i) : c == '#' ? std::to_string(99 - i) : std::string(1, c);
    trace += '\n';
  }
  return trace;
}

}  // namespace

TEST_CASE("digits that only look like a label, an address or a value are not taken for one") {
  const std::string tile = R"({"address":"0x5","shape":[2],"dtype":"int8"})";
  const std::string clean = R"({"block_idx":7,"sequence_id":3,"opcode":"TEXP","input_tiles":[)" + tile +
                            R"(],"scalar_inputs":[{"dtype":"int8","value":"1"}],"output_tiles":[]})";
  const auto [from, to] = GENERATE(table<std::string, std::string>(
      {{R"({"block_idx")", R"({"x":{"sequence_id":@,"block_idx":#},"block_idx")"},
       {R"({"block_idx")", R"({"x\"sequence_id":@,"block_idx")"},
       {R"("sequence_id":3)", R"("x":{"sequence_id":@},"sequenc\u0065_id":3)"},
       {R"("opcode")", R"("cycles":@,"opcode")"},
       {R"("opcode")", R"("cycles":@,"cycles":#,"cycles":@,"cycles":[#],"opcode")"},
       {R"("input_tiles")", R"("input_til\u0065s")"},
       {R"("value":"1")", R"("value":"1","address":"0x@")"},
       {R"({"address")", R"({"was":"0x@","address")"},
       {R"({"address")", R"({"x\"address":"0x@","address")"},
       {R"("value":"1")", R"("value":"1","unit":"@")"},
       {R"("opcode")", R"("spare":[{"address":"0x@","shape":[2],"dtype":"int8"}],"opcode")"},
       {R"("opcode")", R"("text":"{@}","opcode")"}}));
  INFO(to);
  CHECK(cleaned(counted_through(swapped(clean, from, to))) == counted_through(clean));
}

TEST_CASE("a label with an exponent is read in full") {
  const std::string rest = R"(,"opcode":"TEXP","input_tiles":[],"output_tiles":[]})";
  CHECK(loaded(counted_through(R"({"sequence_id":@e2)" + rest)).blocks.at(0).back().sequence == 1900);
}

TEST_CASE("a record reads the same alone and after others that share its parts") {
  const auto record = [](const char* opcode, const std::string& address, const std::string& value) {
    return R"({"block_idx":0,"sequence_id":0,"opcode":")" + std::string(opcode) +
           R"(","input_tiles":[],"scalar_inputs":[{"dtype":"enum","value":)" + value +
           R"(}],"output_tiles":[{"address":)" + address + R"(,"shape":[2,3],"dtype":"int8"}]})" + "\n";
  };
  std::string together, one_by_one;
  for (const char* opcode : {"TASSIGN", "TEXP", "TASSIGN"}) {
    for (const char* address : {R"("0x10")", R"("0xffffffffffffff00")", R"("0xf0")", "16", R"("0X1")"}) {
      for (const char* value : {R"("-1.5e3")", R"("")", R"("a\"b")", "\"a\u00e9\"", R"("a}")", "1"}) {
        together += record(opcode, address, value);
        one_by_one += cleaned(record(opcode, address, value));
      }
    }
  }
  CHECK((cleaned(test::repeated(together, 5)) == test::repeated(one_by_one, 5)));
  const pto::Trace trace = loaded(together);
  for (const pto::Record& read : trace.blocks.at(0))
    CHECK(read.operation->outputs[0]->elements == (read.operation->opcode == pto::Opcode::TEXP ? 6 : 0));
}

TEST_CASE("records stay valid after the reader has forgotten them and gone") {
  const auto format = GENERATE(pto::Format::json_lines, pto::Format::canonical);
  pto::Recipe recipe{.kernel = GENERATE("random-wild", "random-scattered", "flash-attention"),
                     .records = 22000};
  const std::string lines = pto::generate_trace(recipe);
  recipe.format = format;
  const pto::Trace trace = loaded(pto::generate_trace(recipe));
  StringSink again;
  const auto writer = pto::make_writer(pto::Format::json_lines, again);
  for (const pto::Record& record : trace.blocks.at(0)) writer->write(record);
  CHECK((again.text == lines));
}

TEST_CASE("a loop's records share their operations") {
  const pto::Trace trace = loaded(test::repeated(pto::generate_trace({}), 10));
  const auto& records = trace.blocks.at(0);
  for (std::size_t i = 135; i < 150; ++i) CHECK(records.at(i).operation == records.at(i - 15).operation);
}
