#include <nlohmann/json.hpp>

#include <set>

#include "backends/graph/file.h"
#include "backends/graph/graph_model.h"
#include "backends/graph/run.h"
#include "sim/graph_json.h"
#include "tests/backends/small_graphs.h"
#include "tests/topologies/random_config.h"
#include "topologies/examples/examples.h"

namespace gfsim::test {
namespace {

using nlohmann::json;

FrozenGraph loaded_from(const std::string& text) { return load_graph(InputFile(text, "g.json")); }

json document_of(const FrozenGraph& graph) { return json::parse(to_json(*graph)); }

// The scaler's blocks, as scheduled, are compute, pipeline, sink and source.
std::string scaler_with(const std::string& pointer, const json& value) {
  json document = document_of(scaler_graph());
  document[json::json_pointer(pointer)] = value;
  return document.dump(1);
}

std::vector<FrozenGraph> graphs_of_every_sort() {
  std::vector<FrozenGraph> graphs{default_davinci().elaborate()};
  for (const std::string& name : examples::names()) graphs.push_back(examples::elaborate(name));
  return graphs;
}

}  // namespace

TEST_CASE("a saved graph loads as the same graph") {
  const Scratch scratch;
  for (const FrozenGraph& graph : graphs_of_every_sort()) {
    save_graph(*graph, scratch.path("saved"));
    CHECK(fingerprint(*load_graph(scratch.path("saved"))) == fingerprint(*graph));
  }
}

TEST_CASE("a graph that was saved before a policy existed keeps the behaviour that it had") {
  json document = document_of(default_davinci().elaborate());
  const json whole = document;
  std::size_t erased = 0;
  for (json& block : document["blocks"]) {
    if (block["kind"] == "route") erased += block["params"].erase("policy");
    if (block["kind"] == "reorder") erased += block["params"].erase("retire");
  }
  CHECK(erased == 2);
  CHECK(document_of(loaded_from(document.dump())) == whole);
}

TEST_CASE("a graph file's layout and order do not matter") {
  json document = document_of(scaler_graph());
  std::reverse(document["blocks"].begin(), document["blocks"].end());
  std::reverse(document["queues"].begin(), document["queues"].end());
  document["layouts"][0]["fields"][0] = {{"name", "value"}, {"width", 8.0}};
  std::string text = "\xef\xbb\xbf";
  for (const char c : document.dump(2) + "\n\n") text += c == '\n' ? "\r\n" : std::string(1, c);
  CHECK(fingerprint(*loaded_from(text)) == fingerprint(*scaler_graph()));
}

TEST_CASE("a fault in a graph file is named, with its place") {
  struct Fault {
    std::string pointer;
    json value;
    std::string message;
  };
  const std::vector<Fault> faults{
      {"/format", "gfsim-summary", "g.json: it is no graph file"},
      {"/format_version", 3, "format_version is 3"},
      {"/description/stage", 1, "unknown key stage"},
      {"/description/clock_mhz", "fast", "clock_mhz must be a whole number"},
      {"/description/stages", nlohmann::json::parse(R"([{"name": "a,b", "queues": []}])"), "only letters"},
      {"/description/lanes", nlohmann::json::parse(R"([{"name": "a", "kind": "a", "gauge": "b"}])"),
       "a gauge that it lacks"},
      {"/constans", json::object(), "did you mean 'constants'"},
      {"/constants/gian", 4, "no constant 'gian'; did you mean 'gain'"},
      {"/layouts", json::array(), "it has no 'layouts'"},
      {"/layouts/0/fields/0/width", 65, "layouts[0].fields[0]: field Sample.value: its width is 65"},
      {"/layouts/0/fields/0/offset", 3, "put it at bit 0"},
      {"/queues/0/layout", 1, "queues[0].layout: expected a whole number from 0 to 0"},
      {"/queues/0/depth", -1, "queues[0].depth: expected a whole number"},
      {"/queues/0/depht", 1, "did you mean 'depth'"},
      {"/queues/0/refill", "yes", "true or false"},
      {"/queues/0/rate", 3, "g.json: queue compute.out: its rate of 3 is above its depth"},
      {"/queues/1/name", "compute.out", "two queues are called 'compute.out'"},
      {"/blocks/0/kind", "compote",
       "g.json:3: blocks[0].kind: unknown kind of block 'compote'; did you mean 'compute'"},
      {"/blocks/0/version", 99, "not 99; save the graph again"},
      {"/blocks/0/ports/in/0", "source.ot", "did you mean 'source.out'"},
      {"/blocks/0/params/function/nodes/0", json::array({"add", 0, 0}), "may use only earlier ones"},
      {"/blocks/0/params/function/nodes/0", json::array({"add", 0}), "an operation with 2 operands"},
      {"/blocks/0/params/function/nodes/0", json::array({"system", 0}), "unknown operation 'system'"},
      {"/blocks/1/params/stage", 1, "did you mean 'stages'"},
      {"/blocks/1/params/stages", 0, "pipeline (pipeline): stages is 0"},
      {"/blocks/1/params/stages", json::parse(std::string(99, '[') + std::string(99, ']')), "nested deeper"},
  };
  for (const auto& [pointer, value, message] : faults) {
    CHECK_THROWS_WITH(loaded_from(scaler_with(pointer, value)), has(message));
  }
}

TEST_CASE("a graph file that is cut anywhere, or runs on, is refused") {
  const std::string text = to_json(*scaler_graph());
  for (std::size_t size = 0; size < text.size(); size += 3)
    CHECK_THROWS_AS(loaded_from(text.substr(0, size)), Error);
  CHECK_THROWS_WITH(loaded_from(text + text), has("expected the end of the file"));
  CHECK_THROWS_WITH(loaded_from(R"({"name":"a",)" + text.substr(1)), has("'name' is repeated"));
}

TEST_CASE("no text of a graph file reaches generated code unless it is made of identifiers") {
  const std::string text = to_json(*scaler_graph());
  const json leaves = json::parse(text).flatten();
  std::set<std::string> names;
  for (const json& leaf : leaves) {
    if (leaf.is_string()) names.insert(leaf.dump());
  }
  REQUIRE(names.size() > 12);
  for (const std::string& name : names) {
    for (const char* code : {R"(\nint x;)", R"(\\)", R"(\"; x)", "*/", R"(\u0000)"}) {
      // Everywhere at once, so that references to the name still hold.
      const std::string spoilt = name.substr(0, name.size() - 1) + code + '"';
      std::string changed = text;
      for (std::size_t at = 0; (at = changed.find(name, at)) != changed.npos; at += spoilt.size())
        changed.replace(at, name.size(), spoilt);
      CAPTURE(spoilt);
      CHECK_THROWS_AS(loaded_from(changed), Error);
    }
  }
}

TEST_CASE("a graph with any one number changed is refused or runs", "[slow]") {
  const auto small = default_davinci().with("rob.entries=3").with("rename.tile_tags=9");
  std::size_t ran = 0, refused = 0;
  for (const FrozenGraph& original : {small.elaborate(), examples::elaborate("clock_bridge")}) {
    const std::string text = to_json(*original);
    for (std::size_t at = 0; (at = text.find("\":", at + 1)) != text.npos;) {
      const std::size_t digits = text.find_first_not_of("0123456789", at + 2) - (at + 2);
      for (const char* number : {"0", "65", "18446744073709551615"}) {
        if (digits == 0) break;
        try {
          const FrozenGraph graph = loaded_from(std::string(text).replace(at + 2, digits, number));
          run_graph(prebuilt(graph), *generate_tokens(graph, {.count = 12}), {.until = 2000});
          ++ran;
        } catch (const Error&) {
          ++refused;
        }
      }
    }
  }
  CHECK(ran > 100);
  CHECK(refused > 100);
}

TEST_CASE("tables that would not fit in memory are refused before any is made") {
  const System system("large");
  auto stream = source(system, Hold());
  for (int i = 0; i < 9; ++i)
    stream = memory(system, stream, {.words = 1U << 24, .address = &Hold::held, .data = &Hold::held});
  sink(system, stream);
  CHECK_THROWS_WITH(system.freeze(), has("limit of 1 GiB"));
}

TEST_CASE("constants of a graph can change, and nothing else") {
  const FrozenGraph graph = scaler_graph();
  CHECK(fingerprint(*Config(graph_model(graph)).with("gain = 0x10").elaborate()) ==
        fingerprint(*scaler_graph({.gain = 16})));
  CHECK_THROWS_WITH(Config(graph_model(graph)).with("gian=4").elaborate(), has("did you mean 'gain'"));
  CHECK_THROWS_WITH(Config(graph_model(graph)).with("gain=-1").elaborate(), has("a whole number"));
}

TEST_CASE("DOT has a node for each block, an edge for each queue and a box for each scope") {
  const FrozenGraph graph = default_davinci().elaborate();
  const std::string dot = to_dot(*graph);
  const auto is_edge = [](const std::string& line) { return line.find("->") != line.npos; };
  CHECK(std::ranges::count_if(split(dot, '\n'), is_edge) == std::ssize(graph->queues));
  const QueueNode& hold = graph->queues[graph->find_queue("retire.hold")];
  CHECK_THAT(dot, has(std::to_string(hold.producer) + "->" + std::to_string(hold.consumer) +
                      R"( [label="retire.hold: Hold\ndepth 2, latency 1, rate 1"])") &&
                      has(R"(retire.reorder\nreorder\nentries = 64)") &&
                      has(R"(subgraph "cluster_execute")"));
  CHECK_THAT(to_dot(*examples::elaborate("first_pipeline")), has("style=dashed"));
}

TEST_CASE("a graph file keeps the ranges of its constants") {
  Graph ranged = *scaler_graph();
  ranged.ranges["gain"] = {1, 9};
  json document = json::parse(to_json(*freeze(ranged)));
  CHECK(loaded_from(document.dump())->ranges == ranged.ranges);
  document["constants"]["gain"] = 10;
  CHECK_THROWS_WITH(loaded_from(document.dump()), has("constant gain is 10; make it 1 to 9"));
}

}  // namespace gfsim::test
