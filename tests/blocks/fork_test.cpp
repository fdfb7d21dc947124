#include "tests/blocks/items.h"

namespace gfsim::test {

TEST_CASE("each output of a fork accepts in its own time") {
  const System system("bench");
  const auto copies = fork(system, timed_source(system, "in").named("q"));
  sink(system, copies[0].named("fast"));
  sink(system, copies[1].via({.depth = 1, .latency = 4}).named("slow"));
  Bench bench(system);
  bench.feed("in", "id", {7, 8, 9}).run();
  CHECK(bench.times("fast") == Times{0, 1, 6});
  CHECK(bench.times("slow") == Times{0, 5, 10});
  CHECK(bench.times("q", Transfer::pop) == Times{0, 5, 10});
  CHECK(bench.values("fast", "id") == Words{7, 8, 9});
  CHECK(bench.values("slow", "id") == Words{7, 8, 9});
}

TEST_CASE("a fork moves as many tokens as its outputs' rate allows") {
  const System system("bench");
  for (const auto& copy : fork(system, timed_source(system, "in", 3)))
    sink(system, copy.via({.depth = 4, .rate = 2}));
  Bench bench(system, every_epoch);
  bench.feed("in", "id", {1, 2, 3, 4, 5}).run();
  CHECK(bench.times("fork.out1") == Times{0, 0, 1, 1, 2});
}

}  // namespace gfsim::test
