// SimQueue's timing rules, seen between a source and a sink.
#include "sim/occupancy.h"
#include "tests/blocks/items.h"

namespace gfsim::test {
namespace {

System one_queue(const QueueShape& shape, Time period = 1) {
  const System system = System("one_queue").clock(period);
  sink(system, source<Item>(system).via(shape).named("q"));
  return system;
}

Times pops_through(const QueueShape& shape, Time period = 1) {
  Bench bench(one_queue(shape, period));
  REQUIRE(bench.feed("source", "id", {1, 2, 3, 4, 5}).run() == Status::finished);
  REQUIRE(bench.values("q", "id") == Words{1, 2, 3, 4, 5});
  return bench.times("q", Transfer::pop);
}

}  // namespace

TEST_CASE("a token can be popped `latency` cycles after its push") {
  CHECK(pops_through({.depth = 1, .latency = 0}) == Times{0, 1, 2, 3, 4});
  CHECK(pops_through({.depth = 2, .latency = 1}) == Times{1, 2, 3, 4, 5});
  CHECK(pops_through({.depth = 9, .latency = 100}) == Times{100, 101, 102, 103, 104});
}

TEST_CASE("depth counts tokens in flight, and a popped slot is free a cycle later") {
  CHECK(pops_through({.depth = 1, .latency = 1}) == Times{1, 3, 5, 7, 9});
  CHECK(pops_through({.depth = 2, .latency = 3}) == Times{3, 4, 7, 8, 11});
}

TEST_CASE("refill frees a slot in the epoch of its pop") {
  CHECK(pops_through({.depth = 1, .latency = 1, .refill = true}) == Times{1, 2, 3, 4, 5});
}

TEST_CASE("rate bounds the transfers of an epoch") {
  CHECK(pops_through({.depth = 7, .latency = 1, .rate = 2}) == Times{1, 1, 2, 2, 3});
}

TEST_CASE("a queue counts the cycles of its own clock") {
  CHECK(pops_through({.depth = 1, .latency = 2}, 3) == Times{6, 15, 24, 33, 42});
}

TEST_CASE("occupancy is the level at the end of each epoch") {
  Bench bench(one_queue({.depth = 2, .latency = 3}));
  const OccupancyMeters meters(bench.machine());
  bench.feed("source", "id", {1, 2, 3}).run();
  // Pushes at 0, 1 and 4, and pops at 3, 4 and 7: the levels are 1 2 2 1 1 1 1 0.
  REQUIRE(bench.machine().active_until() == 8);
  CHECK(meters.read(8).at(0) ==
        Occupancy{.name = "q", .capacity = 2, .mean = 9.0 / 8, .tokens = 3, .peak = 2, .cycles_full = 2});
}

TEST_CASE("waiting for input never advances time") {
  Bench bench(one_queue(at_once(2)));
  for (Word id = 0; id < 5; ++id)
    CHECK(bench.feed("source", "id", {id}).machine().run() == Status::needs_input);
  CHECK(bench.run() == Status::finished);
  CHECK(bench.times("q") == Times{0, 0, 1, 1, 2});
}

TEST_CASE("a paused machine takes new tokens at the time where it stands") {
  Bench bench(one_queue({.latency = 5}));
  CHECK(bench.feed("source", "id", {1}).run(3) == Status::paused);
  CHECK(bench.machine().next_event() == 5);
  CHECK(bench.run(1000) == Status::finished);
  bench.feed("source", "id", {2}).run();
  CHECK(bench.times("q", Transfer::pop) == Times{5, 1005});
}

TEST_CASE("a graph of more blocks than the kernel has bits keeps its timing") {
  const System system("chain");
  Stream<Item> stream = source<Item>(system);
  for (std::uint64_t i = 0; i < 150; ++i)
    stream = fork(system, stream.via({.latency = i % 2}), {.outputs = 1})[0];
  sink(system, stream.named("last"));
  Bench bench(system);
  CHECK(bench.feed("source", "id", {1, 2, 3}).run() == Status::finished);
  CHECK(bench.times("last") == Times{75, 76, 77});
}

}  // namespace gfsim::test
