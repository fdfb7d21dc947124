#include <set>

#include "backends/graph/run.h"
#include "tests/backends/small_graphs.h"
#include "tests/harness/bench.h"
#include "tests/topologies/random_config.h"
#include "topologies/examples/examples.h"

namespace gfsim::test {
namespace {

struct Parcel : Payload {
  Parcel() : Payload("Parcel") {}
  NamedField id = add("id", 64), sizes = add("sizes", 4, 3);
};

// Two sources, each with a sink of its own.
FrozenGraph two_lanes(std::uint64_t latency = 1) {
  const System system("lanes");
  for (const char* lane : {"right", "left"}) {
    sink(system.scope(lane), source<Parcel>(system.scope(lane)).via({.depth = 2, .latency = latency}));
  }
  return system.freeze();
}

std::string lines_out(const FrozenGraph& graph, const std::string& tokens) {
  std::string lines;
  run_graph(prebuilt(graph), *read_tokens(graph, InputFile(tokens, "t.jsonl")),
            {.on_token = [&](const Terminal& sink, Time time, const Word* token) {
              lines += token_line(sink, time, token);
            }});
  return lines;
}

Words generated_ids(const FrozenGraph& graph, const TokenRecipe& recipe,
                    const std::string& path = "left.sink") {
  Words ids;
  run_graph(prebuilt(graph), *generate_tokens(graph, recipe),
            {.on_token = [&](const Terminal& sink, Time, const Word* token) {
              if (sink.path == path) ids.push_back(sink.layout->at("id").get(token));
            }});
  return ids;
}

}  // namespace

TEST_CASE("tokens go to the source that they name, and come back by time and sink") {
  CHECK(lines_out(two_lanes(), R"({"@source": "right.source", "id": 18446744073709551615, "sizes": [1, 15]}
                                  {"@source": "right.source"}
                                  {"id": 7, "@source": "left.source"})") ==
        R"({"@sink":"left.sink","@time":1,"id":7,"sizes":[0,0,0]})"
        "\n"
        R"({"@sink":"right.sink","@time":1,"id":18446744073709551615,"sizes":[1,15,0]})"
        "\n"
        R"({"@sink":"right.sink","@time":2,"id":0,"sizes":[0,0,0]})"
        "\n");
}

TEST_CASE("a token file as people write it gives what a clean one does") {
  const std::string clean = lines_out(scaler_graph(), "{\"value\":1}\n{\"value\":31}\n");
  CHECK_THAT(clean, has("\"value\":4}") && has("\"value\":94}"));
  for (const char* text : {"\xef\xbb\xbf{ \"value\": true }\r\n\r\n{\"value\": \"0X1F\"}",
                           "[{\"value\": 1.0},\n {\n\"value\": \"31\"\n}]\n"}) {
    CHECK(lines_out(scaler_graph(), text) == clean);
  }
}

TEST_CASE("a bad token is refused with its line and field") {
  const std::vector<std::pair<std::string, std::string>> faults{
      {R"({"id": 1})", "t.jsonl:2: the graph has 2 sources"},
      {R"({"@source": "left"})", "did you mean 'left.source'"},
      {R"({"@source": "left.source", "size": 1})", "did you mean 'sizes'"},
      {R"({"@source": "left.source", "sizes": [1, 16]})", "sizes[1]: expected a whole number from 0 to 15"},
      {R"({"@source": "left.source", "sizes": ["0x10"]})", "from 0 to 15"},
      {R"({"@source": "left.source", "sizes": [1, 1, 1, 1]})", "the limit is 3"},
      {R"({"@source": "left.source", "id": -1})", "id: expected a whole number"},
      {R"({"@source": "left.source", "id": 1, "id": 2})", "'id' is repeated"},
      {R"({"@source": "left.source", "id": 1)", "it is cut"},
      {"[1]", "expected a token"},
  };
  for (const auto& [text, message] : faults) {
    CHECK_THROWS_WITH(lines_out(two_lanes(), "{\"@source\": \"left.source\"}\n" + text), has(message));
  }
  CHECK_THROWS_WITH(lines_out(two_lanes(), "\n"), has("holds no tokens"));
}

TEST_CASE("generated tokens follow the seed and the source, not the timing") {
  const Words ids = generated_ids(two_lanes(), {.count = 200});
  CHECK(std::set(ids.begin(), ids.end()).size() == 200);
  CHECK(generated_ids(two_lanes(9), {.count = 200}) == ids);
  CHECK(generated_ids(two_lanes(), {.count = 200, .seed = 2}) != ids);
  CHECK(generated_ids(two_lanes(), {.count = 200}, "right.sink") != ids);
}

TEST_CASE("a range limits a generated field, of one source or of all") {
  const TokenRecipe recipe{.count = 100, .ranges = {"id=5..0x7", "right.source.id=index"}};
  const Words left = generated_ids(two_lanes(), recipe),
              right = generated_ids(two_lanes(), recipe, "right.sink");
  CHECK(std::set(left.begin(), left.end()) == std::set<Word>{5, 6, 7});
  CHECK(right.at(99) == 99);
  CHECK_THROWS_WITH(generated_ids(two_lanes(), {.ranges = {"size=1"}}), has("did you mean 'sizes'"));
  CHECK_THROWS_WITH(generated_ids(two_lanes(), {.ranges = {"sizes=0..16"}}), has("holds at most 15"));
  CHECK_THROWS_WITH(generated_ids(two_lanes(), {.ranges = {"id=3..2"}}), has("LOW..HIGH"));
}

TEST_CASE("generated keys count up for a reorder, and wait for nothing in a schedule") {
  Payload job("Job");
  for (const char* field : {"id", "parent", "key"}) job.add(field, 6);
  const System system("keyed");
  const auto done =
      schedule(system, source(system, job), {.by = "id", .waits_for = "parent", .price = Var::field("id")});
  sink(system, reorder(system, done, {.by = "key", .start = 9}));
  const FrozenGraph graph = system.freeze();
  const RunResult result = run_graph(prebuilt(graph), *generate_tokens(graph, {.count = 200}), {});
  CHECK(result.status == Status::finished);
  CHECK(result.sinks.at(0).tokens == 200);
}

TEST_CASE("by default, generated tokens are ones that the blocks can take") {
  const System system("picky");
  const auto stored =
      memory(system, source<Parcel>(system), {.words = 3, .address = &Parcel::id, .data = &Parcel::id});
  for (const auto& lane : route(system, stored, {.by = &Parcel::id, .outputs = 3})) sink(system, lane);
  const auto few_tags = default_davinci().with("rename.tile_tags=20");
  for (const FrozenGraph& graph :
       {system.freeze(), few_tags.elaborate(), examples::elaborate("banked_memory")}) {
    CAPTURE(graph->name);
    const GraphResult result = run_graph(prebuilt(graph), *generate_tokens(graph, {.count = 300}));
    CHECK(result.status == Status::finished);
    CHECK(result.sources.front().tokens == 300);
  }
}

TEST_CASE("tokens are made only as the machines need them, and each gets the same") {
  const FrozenGraph graph = scaler_graph();
  Bench first(graph), second(graph);
  const auto supply = generate_tokens(graph, {.count = 500});
  do {
    supply->replenish(std::array{&first.machine(), &second.machine()});
    CHECK(first.machine().feed(graph->find_block("source")).backlog.size() < 100);
    second.machine().run();
  } while (first.machine().run() == Status::needs_input);
  CHECK(first.times("pipeline.out").size() == 500);
  CHECK((first.transcript() == second.transcript()));
}

TEST_CASE("a run counts its traffic, and can stop early") {
  const FrozenGraph graph = scaler_graph();
  const GraphResult whole =
      run_graph(prebuilt(graph), *generate_tokens(graph, {.count = 300}), {.meter_everything = true});
  CHECK(whole.cycles == 304);
  CHECK(whole.sources == std::vector<TerminalTraffic>{{"source", 300, 0, 299, 299 * 150}});
  CHECK(whole.sinks == std::vector<TerminalTraffic>{{"sink", 300, 4, 303, 307 * 150}});
  CHECK(whole.occupancy.size() == graph->gauges.size() + graph->queues.size());
  const GraphResult part = run_graph(prebuilt(graph), *generate_tokens(graph, {}), {.until = 100});
  CHECK(part.status == Status::paused);
  CHECK(part.cycles == 100);
  CHECK(part.sinks.front().tokens == 96);
}

}  // namespace gfsim::test
