#include <nlohmann/json.hpp>

#include "tests/harness/catch.h"
#include "tests/harness/files.h"
#include "tests/traces/trace_text.h"
#include "traces/generate.h"

using namespace gfsim;
using test::cleaned, test::has, test::loaded, test::repeated, test::swapped;

namespace {

const std::string add_record =
    R"({"block_idx":0,"sequence_id":0,"opcode":"TADDS","input_tiles":[{"address":"0x1f","tile_type":"Vec",)"
    R"("shape":[64,8],"layout":"ND","dtype":"float16"}],"scalar_inputs":[{"dtype":"int32","value":"7"}],)"
    R"("output_tiles":[{"address":"0x10000","shape":[4],"layout":"inner=row_major,fractal_size=1024","dtype":"int8"}]})"
    "\n";

std::string add_with(const std::string& from, const std::string& to) { return swapped(add_record, from, to); }

// The reader has learnt the good record by the time that it meets the changed one, on line 9.
std::string learnt_then(const std::string& from, const std::string& to) {
  return repeated(add_record, 8) + add_with(from, to) + add_record;
}

}  // namespace

TEST_CASE("a record is decoded field by field") {
  const pto::Trace trace =
      loaded("\n" + add_with(R"(0,"sequence_id":0)", R"(3,"sequence_id":41,"fault":true)"));
  const pto::Record& record = trace.blocks.at(3).at(0);
  CHECK(record.sequence == 41);
  CHECK(record.line == 2);
  CHECK(record.operation->opcode == pto::Opcode::TADDS);
  CHECK(record.operation->fault);
  CHECK(record.operation->scalars[0].value == "7");
  const pto::Tile &input = *record.operation->inputs[0], &output = *record.operation->outputs[0];
  CHECK(input.address == 31);
  CHECK(input.bytes(pto::Semantics::standard) == 1024);
  CHECK(input.type == pto::TileType::vec);
  CHECK((input.traits.nd_or_dn && !input.traits.fractal_1024));
  CHECK((output.traits.fractal_1024 && output.traits.inner_row_major && !output.traits.nd_or_dn));
  CHECK(trace.notes.empty());
}

TEST_CASE("spacing, key order and framing change nothing") {
  const std::string kernel = GENERATE("gemm", "random-wild");
  const std::string clean =
      pto::generate_trace({.kernel = kernel, .records = 300, .blocks = 2, .interleave = true});
  auto list = nlohmann::json::array();
  std::string sorted, pretty;
  for (const std::string& line : test::split(clean, '\n')) {
    list.push_back(nlohmann::json::parse(line));
    sorted += list.back().dump() + "\n";
    pretty += list.back().dump(2) + "\n";
  }
  for (const std::string& variant :
       {sorted, pretty, list.dump(), list.dump(1, '\t'),
        swapped(swapped(clean, "\":", "\": "), ",\"", ", \""), swapped(clean, "\n", "\r\n"),
        swapped(clean, "\n", "\n \n\n"), swapped(clean, "\n", ""), "\xef\xbb\xbf" + clean,
        swapped(clean, "\n", "\n\xef\xbb\xbf"), clean.substr(0, clean.size() - 1)}) {
    INFO(variant.substr(0, 300));
    CHECK((cleaned(variant) == clean));
  }
}

TEST_CASE("other spellings of a value change nothing") {
  const auto [usual, other] =
      GENERATE(table<std::string, std::string>({{"TADDS", "tAdds"},
                                                {"float16", "Float16"},
                                                {"float16", "fp16"},
                                                {"float16", "F16"},
                                                {"float16", "half"},
                                                {"int8", "i8"},
                                                {"ND", "nd"},
                                                {"inner=row_major,", "INNER=Row_Major, "},
                                                {"Vec", "VEC"},
                                                {"0x1f", "0X1F"},
                                                {"0x1f", "0x00000000000000001f"},
                                                {R"("0x1f")", "31"},
                                                {R"("0x10000")", "65536.0"},
                                                {"64", "64.0"},
                                                {R"("7")", "7"},
                                                {R"("7")", "7.0"},
                                                {R"("block_idx":0,)", ""},
                                                {R"("block_idx":0)", R"("block_idx":null)"},
                                                {"opcode", R"(opc\u006fde)"}}));
  INFO(other);
  CHECK(cleaned(repeated(add_with(usual, other), 8)) == repeated(add_record, 8));
}

TEST_CASE("short names of dtypes mean the long ones") {
  CHECK(cleaned(add_with("float16", "bf16")) == add_with("float16", "bfloat16"));
  CHECK(cleaned(add_with("float16", "fp32")) == add_with("float16", "float32"));
  CHECK(cleaned(add_with("float16", "u8")) == add_with("float16", "uint8"));
}

TEST_CASE("absent labels count within the block, and absent layouts and scalars stay absent") {
  const std::string bare =
      R"("opcode":"TEXP","input_tiles":[{"address":0,"shape":[],"dtype":"bool"}],"output_tiles":[]})";
  const pto::Trace trace = loaded(repeated("{" + bare + "\n" + R"({"block_idx":5,)" + bare + "\n", 9));
  CHECK(trace.blocks.at(0).back().sequence == 8);
  CHECK(trace.blocks.at(5).back().sequence == 8);
  const pto::Operation& operation = *trace.blocks.at(0).back().operation;
  CHECK(operation.scalars.empty());
  CHECK(operation.inputs[0]->traits.absent);
  CHECK(operation.inputs[0]->elements == 0);
}

TEST_CASE("an extra field or unknown layout is mentioned once") {
  const std::string extra =
      repeated(add_with(R"("opcode")", R"("cycles":4,"input_tile":{"a":"}"},"opcode")"), 9);
  CHECK(cleaned(extra) == repeated(add_record, 9));
  CHECK(loaded(extra).notes == std::vector<std::string>{"t: the extra field 'cycles' is ignored",
                                                        "t: the extra field 'input_tile' is ignored"});
  CHECK_THAT(loaded(add_with("ND", "NDD")).notes.at(0), has("layout 'NDD' is not a known one"));
}

TEST_CASE("a bad value is refused with its line and field") {
  const auto [good, bad, message] = GENERATE(table<std::string, std::string, std::string>(
      {{"0x1f", "65536",
        R"(input_tiles[0].address: "65536" could be decimal 65536 (0x10000) or hex 0x65536 (415030))"},
       {"0x1f", "0x", "input_tiles[0].address: expected a 64-bit address"},
       {"0x1f", "0x1g", "input_tiles[0].address: expected a 64-bit address"},
       {"0x1f", "0x10000000000000000", "input_tiles[0].address: expected a 64-bit address"},
       {"0x1f", "0xfffffffffffffffe", "input_tiles[0].shape: this shape's size overflows the end"},
       {"input_tiles", "input_tile", "unknown key 'input_tile'; did you mean 'input_tiles'?"},
       {"block_idx", "block_id", "unknown key 'block_id'; did you mean 'block_idx'?"},
       {"tile_type", "tileType", "input_tiles[0]: unknown key 'tileType'; did you mean 'tile_type'?"},
       {"input_tiles", "reads", "'input_tiles' is missing, and 'reads' is no known key"},
       {"TADDS", "TMATMULL", "opcode: unknown opcode 'TMATMULL'; did you mean 'TMATMUL'?"},
       {"float16", "flaot16", "input_tiles[0].dtype: unknown dtype 'flaot16'; did you mean 'float16'?"},
       {"Vec", "Vex", "input_tiles[0].tile_type: unknown tile_type 'Vex'; did you mean 'Vec'?"},
       {"64", "-64", "input_tiles[0].shape[0]: a dimension cannot be negative"},
       {"64", "64.5", "input_tiles[0].shape[0]: expected a whole number"},
       {"64,8", "4294967296,4294967296", "input_tiles[0].shape: this shape's size overflows the limit"},
       {"64", "99999999999999999999", "input_tiles[0].shape[0]: expected a whole number"},
       {"64", "1e999", "what starts here is not valid JSON, or has a number that overflows"},
       {R"(_idx":0)", R"(_idx":4294967296)", "block_idx: expected a whole number from 0 to 4294967295"},
       {R"(_idx":0)", R"(_idx":-1)", "block_idx: expected a whole number"},
       {R"(_id":0)", R"(_id":01)", "what starts here is not valid JSON"},
       {R"(_id":0)", "_id\":\1", "what starts here is not valid JSON"},
       {R"("opcode")", R"("sequence_id":1,"opcode")", "the key 'sequence_id' is repeated"},
       {R"("opcode")", R"("fault":"no","opcode")", "fault: expected true or false"},
       {R"("7")", "[7]", "scalar_inputs[0].value: expected a string or a number"},
       {"ND", "N\xe9", "what starts here is not UTF-8"}}));
  CHECK_THROWS_WITH(loaded(learnt_then(good, bad)), has("t:9: " + message));
}

TEST_CASE("the shape of a TASSIGN may be garbage") {
  const std::string assign = swapped(add_with("TADDS", "TASSIGN"), "64,8", "-5,18446744073709551615");
  CHECK(loaded(assign).blocks.at(0)[0].operation->inputs[0]->elements == 0);
  CHECK_THROWS_WITH(
      loaded(repeated(assign, 8) + repeated(add_record, 8) + swapped(assign, "TASSIGN", "TADDS")),
      has("t:17: input_tiles[0].shape[0]"));
}

TEST_CASE("a record that is cut at any byte is refused with its line") {
  const std::string before = repeated(add_record, 8), list = "[" + repeated(add_record, 8, ",") + "]";
  for (std::size_t size = 1; size + 1 < add_record.size(); ++size) {
    const std::string part = add_record.substr(0, size);
    CHECK_THROWS_WITH(loaded(before + part), has("t:9: ") && has("cut"));
    CHECK_THROWS_WITH(loaded(before + part + "\n" + before), has("t:9: "));
    CHECK_THROWS_WITH(loaded(list.substr(0, list.size() - size)), has("cut"));
  }
}

TEST_CASE("lines are counted through pretty-printed records and refills of the buffer") {
  const std::string tall = add_with(",\"", ",\n\"");
  const std::size_t lines = 2000 * test::split(tall, '\n').size();
  CHECK_THROWS_WITH(loaded(repeated(tall, 2000) + "oops"),
                    has("t:" + std::to_string(lines + 1) + ": expected a record"));
}

TEST_CASE("what is no trace is named for what it is") {
  CHECK_THROWS_WITH(loaded(""), has("t is empty"));
  CHECK_THROWS_WITH(loaded("\xef\xbb\xbf \n"), has("t is empty"));
  CHECK_THROWS_WITH(loaded("[ ]"), has("t holds no records"));
  CHECK_THROWS_WITH(loaded("[rob]\nentries = 8\n"), has("swapped"));
  CHECK_THROWS_WITH(loaded("# for pto.tload, 5%\n\nrob.entries = 8\n"), has("swapped"));
  CHECK_THROWS_WITH(loaded("block,sequence,opcode\n"), has("this is not a trace"));
  CHECK_THROWS_WITH(loaded("[" + add_record + "] ["), has("expected the end of the file"));
}

TEST_CASE("each limit admits its value and refuses the next") {
  const auto check = [](std::size_t limit, const auto& trace_with) {
    CHECK_NOTHROW(loaded(trace_with(limit)));
    CHECK_THROWS_WITH(loaded(trace_with(limit + 1)), has("limit") && has(std::to_string(limit)));
  };
  const std::string tile = R"({"address":0,"shape":[1],"dtype":"bool"},)";
  const auto more = [](const std::string& list, const std::string& item) {
    return
        [=](std::size_t count) { return add_with(list + "\":[", list + "\":[" + repeated(item, count - 1)); };
  };
  check(pto::max_inputs, more("input_tiles", tile));
  check(pto::max_outputs, more("output_tiles", tile));
  check(pto::max_scalars, more("scalar_inputs", R"({"dtype":"enum","value":1},)"));
  check(pto::max_rank, [](std::size_t rank) { return add_with("64,8", repeated("1", rank, ",")); });
  check(pto::max_nesting, [](std::size_t depth) {
    return add_with(R"("opcode")",
                    R"("x":)" + repeated("[", depth - 1) + "0" + repeated("]", depth - 1) + R"(,"opcode")");
  });
  check(pto::max_record_bytes, [](std::size_t bytes) {
    return "{" + std::string(bytes + 1 - add_record.size(), ' ') + add_record.substr(1);
  });
  check(pto::max_blocks, [](std::size_t blocks) {
    std::string trace;
    for (std::size_t block = 0; block < blocks; ++block)
      trace += add_with(R"(_idx":0)", R"(_idx":)" + std::to_string(block * 1000));
    return trace;
  });
  CHECK_THROWS_WITH(loaded(swapped(more("input_tiles", tile)(pto::max_inputs), "TADDS", "TAXPY")),
                    has("counting the output that TAXPY reads"));
}
