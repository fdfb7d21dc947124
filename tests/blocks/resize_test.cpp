#include "sim/freeze/resize.h"

#include "blocks/catalog.h"
#include "sim/graph_json.h"
#include "tests/blocks/items.h"

namespace gfsim::test {
namespace {

struct CoreSizes {
  std::uint64_t entries = 16, tags = 32, window = 4, buffer = 4;
};

// Every block that derives something from a size, with a field behind those that grow.
FrozenGraph sized_core(const CoreSizes& sizes) {
  Payload payload("Work");
  payload.add("kind", 1);
  payload.add("reads", tag_bits(sizes.tags), 2);
  payload.add("writes", tag_bits(sizes.tags), 2);
  payload.add("after", 1, sizes.entries);
  payload.add("cost", 8);
  const System system("core");
  const auto priced = compute(system, source(system, payload),
                              [](auto token) { return token.with("cost", token["cost"] + 1); });
  const auto done = feedback(system, payload);
  const auto rob =
      reorder_in_runs(system, queue(system, priced, {.depth = sizes.buffer}), done,
                      {.entries = sizes.entries, .with_released = true, .entries_key = "rob.size"});
  sink(system, join(system, rob.retired, source<Item>(system)));
  done.connect(schedule(system.scope("execute"), rob.allocated, *rob.released,
                        {.by = "kind",
                         .groups = {{"a"}, {"b"}},
                         .reads = "reads",
                         .writes = "writes",
                         .after = "after",
                         .tags = sizes.tags,
                         .window = sizes.window},
                        [&](const auto& issued) {
                          return engine(system.scope("execute"), issued, {.price = rob.allocated["cost"]});
                        }));
  return system.freeze();
}

QueueShape shape_after(const ShapeChange& change) {
  return source<Item>(System("shapes"), {.rate = 4}).via(change).shape();
}

}  // namespace

TEST_CASE("a resized graph is the one that the topology gives at those sizes") {
  const FrozenGraph graph = sized_core({});
  for (const std::uint64_t entries : {1U, 12U, 17U, 300U}) {
    const std::string wanted = to_json(*sized_core({.entries = entries}));
    CHECK(to_json(*resized(*graph, {{"reorder.entries", entries}})) == wanted);
    CHECK(to_json(*resized(*graph, {{"rob.size", entries}})) == wanted);
    Graph edited = *graph;
    edited.blocks[edited.find_block("reorder")].params["entries"] = entries;
    CHECK(to_json(*freeze_edited(edited)) == wanted);
  }
  for (const std::uint64_t tags : {4U, 5000U}) {
    CHECK(to_json(*resized(*graph, {{"execute.rename.tags", tags}, {"execute.issue.entries", 9}})) ==
          to_json(*sized_core({.tags = tags, .window = 9})));
  }
  for (const char* key : {"queue.depth", "queue.out.depth"})
    CHECK(to_json(*resized(*graph, {{key, 7}})) == to_json(*sized_core({.buffer = 7})));
  CHECK(to_json(*freeze_edited(*graph)) == to_json(*graph));
}

TEST_CASE("resizing refuses unknown keys, derived sizes and values out of range") {
  const FrozenGraph graph = sized_core({});
  CHECK_THROWS_WITH(resized(*graph, {{"reorder.entrys", 4}}), has("did you mean 'reorder.entries'"));
  CHECK_THROWS_WITH(resized(*graph, {{"execute.rename.entries", 4}}), has("no constant or size"));
  CHECK_THROWS_WITH(resized(*graph, {{"rob.size", 0}}), has("rob.size is 0; make it 1 to"));
}

TEST_CASE("what via leaves out keeps the rate, with a depth that sustains it") {
  CHECK(shape_after({.depth = 16}) == QueueShape{16, 1, 4});
  CHECK(shape_after({.latency = 100}) == QueueShape{404, 100, 4});
  CHECK(shape_after({.rate = 8}) == QueueShape{16, 1, 8});
  CHECK(shape_after({.depth = 2}) == QueueShape{2, 1, 2});

  const System system("delay");
  const auto delayed = source<Item>(system, {.rate = 4}).via({.latency = 100});
  sink(system, queue(system, delayed, {.latency = 50}).named("out"));
  Bench bench(system);
  bench.feed("source", "id", Words(4000, 1)).run();
  CHECK(bench.times("out", Transfer::pop).back() == 4000 / 4 - 1 + 150);
}

TEST_CASE("a feedback's shape is completed by the queue that it joins") {
  const System system("loop");
  const auto back = feedback<Item>(system);
  back.via({.latency = 3});
  back.connect(source<Item>(system, {.rate = 4}));
  CHECK(back.shape() == QueueShape{16, 3, 4});
}

TEST_CASE("constants keep their ranges, and one that divides is positive") {
  const System system("priced");
  const auto in = source<Item>(system);
  const Var price = in[&Item::cost] / Var::constant("speed", 4) + Var::constant("setup", 3, 2, 9);
  sink(system, engine(system, Streams<Item>{in}, {.price = price}));
  const FrozenGraph graph = system.freeze();
  CHECK(resized(*graph, {{"setup", 9}, {"speed", 1}})->constants == ByName<Word>{{"setup", 9}, {"speed", 1}});
  CHECK_THROWS_WITH(resized(*graph, {{"setup", 10}}), has("make it 2 to 9"));
  CHECK_THROWS_WITH(resized(*graph, {{"speed", 0}}), has("speed is 0"));
  Graph edited = *graph;
  edited.constants["speed"] = 0;
  CHECK_THROWS_WITH(freeze_edited(edited), has("speed is 0, and divides"));
}

}  // namespace gfsim::test
