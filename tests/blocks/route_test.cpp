#include "tests/blocks/items.h"

namespace gfsim::test {
namespace {

System routed(const std::vector<std::uint64_t>& groups, const QueueShape& outputs, std::uint64_t rate) {
  const System system("bench");
  for (const auto& out : route(system, timed_source(system, "in", rate),
                               {.by = &Item::kind, .groups = groups, .policy = "rotating"})) {
    sink(system, out.via(outputs));
  }
  return system;
}

}  // namespace

TEST_CASE("route keeps order, so a token waits behind one that is stuck") {
  Bench bench(routed({1, 1}, {.depth = 1, .latency = 5}, 4));
  bench.feed("in", "kind", {0, 0, 1}).run();
  CHECK(bench.times("route.out0") == Times{0, 6});
  CHECK(bench.times("route.out1") == Times{6});
}

TEST_CASE("route keeps to the rate of each output") {
  Bench bench(routed({1}, {.depth = 8, .rate = 2}, 5));
  bench.feed("in", "kind", {0, 0, 0, 0, 0}).run();
  CHECK(bench.times("route.out0") == Times{0, 0, 1, 1, 2});
}

TEST_CASE("a stalled route turns its pointer in every cycle, slept through or not") {
  Bench bench(routed({3}, {.depth = 1, .latency = 10}, 4),
              GENERATE(BackendChoice(prebuilt), BackendChoice(every_epoch)));
  bench.feed("in", "id", {1, 2, 3, 4}).run();
  // The fourth tries output 0 in cycle 0, and so output 11 % 3 in cycle 11, when all have room.
  CHECK(bench.values("route.out2", "id") == Words{3, 4});
  CHECK(bench.times("route.out2") == Times{0, 11});
}

TEST_CASE("a token for no output is an error") {
  Bench bench(routed({1, 1}, {}, 1));
  CHECK_THROWS_WITH(bench.feed("in", "kind", {0, 3}).run(),
                    has("route, at tick 1") && has("does not exist: 3"));
}

}  // namespace gfsim::test
