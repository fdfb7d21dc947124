#include <nlohmann/json.hpp>

#include "support/sha256.h"
#include "tests/harness/catch.h"
#include "tests/harness/files.h"
#include "tests/traces/trace_text.h"
#include "traces/generate.h"
#include "traces/read/id_history.h"
#include "traces/write/canonical_text.h"

using namespace gfsim;
using test::cleaned, test::converted, test::has, test::loaded, test::swapped;

namespace {

std::string document_record(int id, int block, const std::string& dependencies = "",
                            const std::string& more = "") {
  return R"({"attributes":{"davincioo":{"block_idx":)" + std::to_string(block) +
         R"(,"input_tiles":[],"output_tiles":[]}},"dependencies":[)" + dependencies +
         R"(],"opcode":"TEXP","operands":[{"id":"a","kind":"symbol"}],"sequence_id":)" + std::to_string(id) +
         more + "}";
}

// The first record is on line 2.
std::string document_of(const std::vector<std::string>& records) {
  std::string text =
      R"({"schema":"pto-trace","version":"0.1","contract_epoch":"0.5","metadata":{},"records":[)";
  for (const std::string& record : records) text += (&record == records.data() ? "\n" : ",\n") + record;
  return text + "]}";
}

std::string result_operand(const std::string& record, int producer) {
  return swapped(record, R"("id":"a","kind":"symbol")",
                 R"("kind":"record_result","result_index":0,"sequence_id":)" + std::to_string(producer));
}

}  // namespace

TEST_CASE("a written document's hash is that of its records with sorted keys") {
  const auto document = nlohmann::json::parse(
      pto::generate_trace({.kernel = "random-wild", .records = 800, .format = pto::Format::canonical}));
  CHECK(document["metadata"]["content_hash"] == "sha256:" + sha256(document["records"].dump()));
  CHECK(document["metadata"]["record_count"] == 800);
}

TEST_CASE("a document reads the same in any spacing and key order") {
  const std::string lines =
      pto::generate_trace({.kernel = "gemm", .records = 300, .dialect = pto::Dialect::tile_types});
  const std::string written = converted(lines, pto::Format::canonical);
  const auto sorted = nlohmann::json::parse(written);
  const std::string reordered = swapped(swapped(written, R"("dependencies":[],)", ""), R"({"attributes")",
                                        R"({"dependencies":[],"attributes")");
  for (const std::string& variant :
       {written, sorted.dump(), sorted.dump(2), reordered, swapped(written, "[128,", "[1.28e2,")}) {
    CHECK((cleaned(variant) == lines));
  }
}

TEST_CASE("a wrong record_count or content_hash is refused") {
  const std::string document = pto::generate_trace({.records = 90, .format = pto::Format::canonical});
  CHECK_THROWS_WITH(loaded(swapped(document, R"("record_count":90)", R"("record_count":89)")),
                    has("t:92: metadata.record_count: it says 89, but the document has 90"));
  for (const char* edit :
       {R"("sequence_id":89)", "block/0/tile/0x800000150000", R"("address":"0x800000140000)"}) {
    const std::string edited = swapped(document, edit, edit + std::string("0"));
    CHECK_THROWS_WITH(loaded(edited), has("t:92: metadata.content_hash"));
    CHECK_THROWS_WITH(loaded(nlohmann::json::parse(edited).dump()), has("t:1: metadata.content_hash"));
  }
}

TEST_CASE("a hash is checked wherever a file states it, and whatever looks like metadata without one") {
  const auto [metadata, has_hash] =
      GENERATE(table<std::string, bool>({{R"({"producer":"content_hash"})", false},
                                         {R"({"content_hash":null})", false},
                                         {R"({"content_hash":"x"})", true},
                                         {R"({"content\u005fhash":"x"})", true},
                                         {R"({"content_hash":"x","producer":"metadata"})", true},
                                         {R"({"content_hash":"x","address_spaces":[{"metadata":{}}]})", true},
                                         {R"({"content_hash":"x"})" + std::string(10000, ' '), true}}));
  const std::string records = swapped(document_of({document_record(0, 0)}), R"("metadata":{},)", "");
  const test::Scratch folder;
  const std::string path = folder.write("t", swapped(records, "}]}", R"(}],"metadata":)" + metadata + "}"));
  if (has_hash) {
    CHECK_THROWS_WITH(pto::load_trace(*pto::open_trace(path)), has("the records hash to"));
  } else {
    CHECK(pto::load_trace(*pto::open_trace(path)).blocks.at(0).size() == 1);
  }
}

TEST_CASE("a hash is right when only some records or operands are in canonical form") {
  const std::string written =
      pto::generate_trace({.kernel = "random-dense", .records = 400, .format = pto::Format::canonical});
  const std::string mixed = swapped(swapped(written, "[4,8]", "[4, 8]"), R"(:"TLOAD")", R"(: "TLOAD")");
  CHECK((cleaned(mixed) == cleaned(written)));
}

TEST_CASE("annotations that differ from record to record are each record's own") {
  const std::string exponent = GENERATE("", "e0");
  const auto number = [&](int value) { return std::to_string(value) + exponent; };
  std::vector<std::string> records{document_record(0, 0), document_record(1, 0)};
  for (int id = 2; id < 40; ++id) {
    const std::string more = R"(,"issue_time":)" + number(3 * id) + R"(,"source":{"column":)" +
                             number(id % 3) + R"(,"file":"k)" + std::to_string(id % 2) + R"(","line":)" +
                             number(id % 5) + "}";
    records.push_back(result_operand(document_record(id, 0, number(id - 1) + "," + number(0), more), id / 2));
  }
  const pto::Trace trace = loaded(document_of(records));
  for (std::uint64_t id = 3; id < 40; ++id) {
    const pto::Annotations& annotations = *trace.blocks.at(0)[id].annotations;
    CHECK(std::vector(annotations.dependencies.begin(), annotations.dependencies.end()) ==
          std::vector<std::uint64_t>{id, id - id / 2, 1});
    CHECK(annotations.issue_time == 3 * id);
    CHECK(annotations.source_file == "k" + std::to_string(id % 2));
    CHECK(annotations.source_line == id % 5);
    CHECK(annotations.source_column == id % 3);
  }
  records.push_back(swapped(swapped(records.back(), ":39,", ":40,"), "[38", "[0"));
  CHECK_THROWS_WITH(loaded(document_of(records)), has("t:42: records[40].dependencies: 0 is listed twice"));
}

TEST_CASE("dependencies and results become distances within the block") {
  const pto::Trace trace = loaded(document_of(
      {document_record(2, 0), document_record(4, 0), document_record(5, 1), document_record(6, 0),
       document_record(9, 0),
       result_operand(document_record(20, 0, "9,2",
                                      R"(,"issue_time":77,"source":{"column":3,"file":"k.cpp","line":12})"),
                      4)}));
  CHECK(trace.blocks.at(0)[0].annotations == nullptr);
  const pto::Annotations& annotations = *trace.blocks.at(0).back().annotations;
  CHECK(std::vector(annotations.dependencies.begin(), annotations.dependencies.end()) ==
        std::vector<std::uint64_t>{4, 3, 1});
  CHECK(annotations.issue_time == 77);
  CHECK(annotations.source_file == "k.cpp");
  CHECK(annotations.source_line == 12);
  CHECK(annotations.source_column == 3);
}

TEST_CASE("the same dependency is further back each time") {
  std::vector<std::string> records;
  for (int id = 0; id < 30; ++id) {
    const std::string record = document_record(id, 0, id >= 20 ? "0" : "");
    records.push_back(id >= 10 && id < 20 ? result_operand(record, 0) : record);
  }
  const pto::Trace trace = loaded(document_of(records));
  for (std::size_t id = 10; id < 30; ++id) CHECK(trace.blocks.at(0)[id].annotations->dependencies[0] == id);
}

TEST_CASE("a record must come after, and in the block of, what it depends on") {
  const auto [record, message] = GENERATE(table<std::string, std::string>(
      {{document_record(5, 0, "6"), "depends on 6, a forward dependency"},
       {document_record(5, 0, "5"), "depends on 5, a forward dependency"},
       {result_operand(document_record(5, 0), 6), "depends on 6, a forward dependency"},
       {document_record(5, 0, "1"), "depends on 1, which no earlier record has"},
       {document_record(5, 1, "2"), "depends on 2, which is in block 0, not 1"},
       {document_record(5, 0, "2,0,2"), "2 is listed twice"},
       {document_record(2, 0), "sequence_id must rise, but 2 follows 2"}}));
  CHECK_THROWS_WITH(
      loaded(document_of({document_record(0, 0), document_record(2, 0), record, document_record(6, 0)})),
      has("t:4: records[2]") && has(message));
}

TEST_CASE("a document is closed at every level") {
  const auto [good, bad, message] = GENERATE(table<std::string, std::string, std::string>(
      {{"metadata", "metdata", "unknown key 'metdata'; did you mean 'metadata'?"},
       {R"("metadata":{},)", "", "the document's 'metadata' is missing"},
       {R"("metadata":{})", R"("metadata":{},"metadata":{})", "the key 'metadata' is repeated"},
       {R"("metadata":{})", R"("metadata":{"hash":"x"})", "metadata: unknown key 'hash'"},
       {"pto-trace", "other", "schema: expected 'pto-trace'"},
       {"0.5", "0.3", "contract_epoch '0.3' is not known"},
       {"0.1", "0.2", "version '0.2' with contract_epoch '0.5' is not known"},
       {R"("opcode")", R"("cycles":1,"opcode")", "records[0]: unknown key 'cycles'"},
       {R"("dependencies":[],)", "", "'dependencies' is missing"},
       {R"("id":"a")", R"("id":"a","value":1)", "records[0].operands[0]: unknown key 'value'"},
       {"symbol", "symbl", "unknown kind 'symbl'; did you mean 'symbol'?"},
       {R"("opcode")", R"("source":{"file":"f","row":1},"opcode")", "source: unknown key 'row'"},
       {R"({"davincioo")", R"({"mine":{"a":1,"a":2},"davincioo")", "the key 'a' is repeated"},
       {"davincioo", "mine", "'davincioo' is missing"},
       {"}]}", "}]}{}", "expected the end of the file"}}));
  CHECK_THROWS_WITH(loaded(swapped(document_of({document_record(0, 0)}), good, bad)), has(message));
}

TEST_CASE("a document that is cut at any byte is refused") {
  const std::string document = document_of({document_record(0, 0), document_record(1, 0)});
  for (std::size_t size = 1; size < document.size(); ++size)
    CHECK_THROWS_WITH(loaded(document.substr(0, size)), has("cut"));
}

TEST_CASE("only ids that follow no pattern are ever forgotten") {
  pto::IdHistory regular, interleaved;
  for (std::uint64_t i = 0; i <= pto::max_dependency_reach; ++i) {
    regular.add(10 * i, {0, i});
    interleaved.add(i, {static_cast<std::uint32_t>(i % 2), i / 2});
  }
  CHECK(regular.find(30)->position == 3);
  CHECK_FALSE(regular.find(31));
  CHECK(interleaved.forgotten(0));
  CHECK(interleaved.find(1)->block == 1);
}

TEST_CASE("numbers, strings and keys are spelt as RFC 8785 says") {
  const auto spelt = [](auto value) {
    std::string text;
    pto::append_canonical(text, value);
    return text;
  };
  for (const std::string number : {"0", "4.5", "-0.002", "0.000001", "1e-7", "1.5e-27",
                                   "100000000000000000000", "1e+21", "333333333.3333333"}) {
    CHECK(spelt(std::stod(number)) == number);
  }
  CHECK(spelt(-0.0) == "0");
  CHECK(spelt(std::int64_t{-3}) == "-3");
  CHECK(spelt(std::int64_t{INT64_MAX}) == "9223372036854776000");
  CHECK(spelt(std::string_view("\x0f\n\"\\/\x7f\xc3\xa9")) == "\"\\u000f\\n\\\"\\\\/\x7f\xc3\xa9\"");
  CHECK(pto::canonically_before("\U0001F600", "\uFB33"));
}

TEST_CASE("converting says what it changes, and will not change timing unasked") {
  const auto notes = [](const std::string& trace, pto::Format format) {
    StringSink sink;
    return pto::convert_trace(*pto::open_trace_text(trace, "t"), format, sink, true).notes;
  };
  const std::string timed = document_of({document_record(0, 0), document_record(1, 0, "0")});
  CHECK_THROWS_WITH(cleaned(timed), has("t:3: sequence_id 1 has dependencies") && has("--lossy"));
  CHECK_THAT(notes(timed, pto::Format::json_lines).at(0), has("1 of the records lost their dependencies"));
  const std::string two_blocks = pto::generate_trace({.blocks = 2});
  CHECK_THAT(notes(two_blocks, pto::Format::canonical).at(0), has("15 of the records got a new sequence_id"));
  CHECK(loaded(converted(two_blocks, pto::Format::canonical)).blocks.at(1).back().sequence == 29);
}

TEST_CASE("published traces convert to the published documents and hashes") {
  REQUIRE_SHARED_DATA();
  const auto published = [](const std::string& name) { return test::read_file(test::shared_data() / name); };
  CHECK_THAT(converted(published("traces/softmax.pto.trace"), pto::Format::canonical),
             has("sha256:03de59fcc95cfccdfbbf220f19e41dc11971dc2b6a0b58e191c86a880e0d8118"));
  for (const std::string name : {"public/ac_npu", "public/ac_valid"}) {
    const std::string lines = published(name + ".davincioo.jsonl");
    for (const char* version : {".v0.1", ".v0.2"}) {
      const std::string document = published(name + version + ".pto-trace.json");
      CHECK(cleaned(document) == lines);
      CHECK(nlohmann::json::parse(converted(lines, pto::Format::canonical))["records"] ==
            nlohmann::json::parse(document)["records"]);
    }
  }
  CHECK_THAT(loaded(published("public/ac_invalid.davincioo.jsonl")).notes.at(0), has("'unexpected'"));
  CHECK(loaded(published("public/pycircuit_fa2-b1-h1-s128-d64.pto.trace")).notes.empty());
}
