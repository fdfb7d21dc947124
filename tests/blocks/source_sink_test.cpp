#include "sim/deadlock.h"
#include "tests/blocks/items.h"

namespace gfsim::test {

TEST_CASE("a source offers no token before its time, nor any that is behind it") {
  const System system("bench");
  sink(system, timed_source(system, "in", 2).named("out"));
  Bench bench(system);
  bench.feed("in", "at", {0, 500, 3, 0, 502}).run();
  CHECK(bench.times("out") == Times{0, 500, 500, 501, 502});
}

TEST_CASE("a held source stops until it is let go") {
  const System system("bench");
  const auto hold = source<Hold>(system, {.name = "control"}).via({.depth = 1, .latency = 2});
  sink(system, source<Item>(system, {.name = "in", .hold = hold}).named("out"));
  Bench bench(system);
  // The control tokens arrive in cycles 2 and 5.
  bench.feed("control", "held", {1, 0}).feed("in", "id", {1, 2, 3, 4}).run();
  CHECK(bench.times("out") == Times{0, 1, 5, 6});
}

TEST_CASE("a sink with no credit backs tokens up, and a diagnosis says so") {
  const System system("bench");
  sink(system, source<Item>(system).named("q"));
  Bench bench(system);
  Drain& drain = bench.machine().drain(bench.machine().graph().find_block("sink"));
  drain.allow(1);
  REQUIRE(bench.feed("source", "id", {1, 2, 3, 4}).run(10) == Status::deadlocked);
  const Deadlock deadlock = diagnose(bench.machine());
  REQUIRE(deadlock.waits.size() == 2);
  CHECK_THAT(deadlock.waits[0], has("sink waits for credit") && has("2 waiting on q"));
  CHECK_THAT(deadlock.waits[1], has("source waits for room in queue q"));

  drain.allow(never);
  CHECK(bench.run() == Status::finished);
  CHECK(bench.times("q", Transfer::pop) == Times{1, 10, 11, 12});
  CHECK(bench.values("q", "id") == Words{1, 2, 3, 4});
}

}  // namespace gfsim::test
