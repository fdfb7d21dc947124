#include "tests/traces/further_fields.h"

#include <nlohmann/json.hpp>

#include "support/input.h"
#include "support/sha256.h"
#include "tests/harness/catch.h"
#include "tests/harness/files.h"
#include "tests/traces/trace_text.h"

using namespace gfsim;
using test::cleaned, test::converted, test::further_fields, test::has, test::loaded, test::swapped;

TEST_CASE("the further fields are decoded") {
  const pto::Trace trace = loaded(further_fields);
  const std::vector<pto::Record>& records = trace.blocks.at(0);
  const pto::Operation& load = *records[0].operation;
  CHECK((records[0].program_line == 12 && records[0].annotations->source_line == 131));
  CHECK((load.unit == pto::Unit::vector1 && load.pipe == pto::Pipe::mte2));
  CHECK((load.inputs[0]->bypasses_cache && load.inputs[0]->strides[0] == 64 &&
         load.outputs[0]->physical[1] == 16));
  CHECK(records[1].operation->scratch[0]->elements == 2);
  CHECK(records[2].operation->sync == pto::Sync{pto::Pipe::mte2, pto::Pipe::v, pto::Scope::absent, true, 3});
  CHECK(records[3].operation->sync == pto::Sync{.first = pto::Pipe::all, .scope = pto::Scope::chip});
  CHECK(*records[4].operation->fifo == pto::Fifo{9, 25, 8, pto::Direction::v2c, 2});
  CHECK(trace.notes.empty());
}

TEST_CASE("the further fields survive conversion to a document and back") {
  const std::string document = converted(further_fields, pto::Format::canonical);
  const auto parsed = nlohmann::json::parse(document);
  CHECK(parsed["metadata"]["content_hash"] == "sha256:" + sha256(parsed["records"].dump()));
  CHECK(cleaned(document) == further_fields);
}

TEST_CASE("a bad further field is refused by name") {
  const auto [good, bad, message] = GENERATE(table<std::string, std::string, std::string>(
      {{"[64,1]", "[64]", "t:1: input_tiles[0].strides: needs one number for each of the shape's 2"},
       {"[64,1]", "[72057594037927936,1]", "strides: these spread the tile"},
       {"[4,16]", "[4,16,1]", "output_tiles[0].physical: needs one number"},
       {"vector1", "vector2", "unit: unknown unit 'vector2'"},
       {"bypass", "bypas", "did you mean 'bypass'?"},
       {R"("pipe":"MTE2")", R"("pipe":"ALL")", "pipe: only the sync of a barrier"},
       {R"("id":3,)", "", "t:3: sync: 'id' is missing"},
       {R"(["ALL"])", "[]", "sync.pipes: expected one or two pipes"},
       {R"("slots":8)", R"("slots":0)", "t:5: fifo: a queue needs at least one slot"}}));
  CHECK_THROWS_WITH(loaded(swapped(further_fields, good, bad)), has(message));
}

TEST_CASE("another producer's `source` or `lane` is only an extra field") {
  const std::string record =
      R"({"opcode":"TEXP","source":"k.cpp:3","lane":2,"input_tiles":[],"output_tiles":[]})";
  CHECK(loaded(test::repeated(record, 3)).notes.size() == 2);
}

TEST_CASE("real layouts raise no note") {
  for (const char* layout : {"MX_A_ZZ", "NCHW", "NDC1HWC0"})
    CHECK(loaded(swapped(further_fields, "ND", layout)).notes.empty());
}

TEST_CASE("an attribute may be an integer beyond 64 bits") {
  auto document = nlohmann::json::parse(converted(further_fields, pto::Format::canonical));
  document["records"][1]["attributes"]["large"] = "@";
  const auto spelt = [](const nlohmann::json& value) {
    return swapped(value.dump(), "\"@\"", "100000000000000000000");
  };
  document["metadata"]["content_hash"] = "sha256:" + sha256(spelt(document["records"]));
  CHECK(cleaned(spelt(document)) == further_fields);
}

TEST_CASE("the expected records of the public programs are read and written without loss") {
  REQUIRE_SHARED_DATA();
  for (const auto& entry : std::filesystem::directory_iterator(test::shared_data() / "assembly/expected")) {
    INFO(entry.path());
    const std::string text = read_text(entry.path(), SIZE_MAX);
    if (text.empty()) continue;
    CHECK(loaded(text).notes.empty());
    const auto lines = test::split(text, '\n'),
               again = test::split(cleaned(converted(text, pto::Format::canonical)), '\n');
    REQUIRE(again.size() == lines.size());
    for (std::size_t i = 0; i < lines.size(); i += 1 + lines.size() / 20) {
      auto before = nlohmann::json::parse(lines[i]), after = nlohmann::json::parse(again[i]);
      after["sequence_id"] = before["sequence_id"];
      REQUIRE(after == before);
    }
  }
}
