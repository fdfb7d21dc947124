#include "tests/blocks/items.h"

namespace gfsim::test {
namespace {

// Tokens of kind 0 and 1 go to an engine lane each, and come back a cycle after they complete.
System reorder_bench(std::uint64_t entries, bool complete_twice = false) {
  const System system("bench");
  const auto done = feedback<Item>(system);
  const auto rob = reorder_in_runs(system, timed_source(system, "in", 4).named("q"), done,
                                   {.entries = entries, .alloc_width = 2, .fault = &Item::fault});
  Streams<Item> lanes = complete_twice ? fork(system, rob.allocated)
                                       : route(system, rob.allocated.via(at_once(4)), {.by = &Item::kind});
  for (const auto& lane : lanes) lane.via({.depth = 4, .latency = 0});
  done.connect(engine(system, lanes, {.price = lanes[0][&Item::cost]}));
  sink(system, rob.retired.named("retired"));
  return system;
}

}  // namespace

TEST_CASE("tokens that complete out of order retire in order, as one run") {
  Bench bench(reorder_bench(8));
  bench.feed("in", {{{"cost", 20}}, {{"kind", 1}}, {{"kind", 1}, {"fault", 1}}, {{"cost", 5}}}).run();
  CHECK(bench.times("q", Transfer::pop) == Times{0, 0, 1, 1});
  CHECK(bench.times("retired") == Times{21, 26});
  CHECK(bench.values("retired", "first") == Words{0, 3});
  CHECK(bench.values("retired", "count") == Words{3, 1});
  CHECK(bench.values("retired", "faults", 2) == Words{1, 0});
  CHECK(bench.values("retired", "faults", 0) == Words{0, 0});
}

TEST_CASE("an entry is used again in the cycle that frees it, and tickets wrap around") {
  Bench bench(reorder_bench(1));
  bench.feed("in", "cost", {1, 1, 1, 1, 1, 1}).run();
  CHECK(bench.times("q", Transfer::pop) == Times{0, 2, 4, 6, 8, 10});
  CHECK(bench.values("reorder.allocated", "ticket") == Words{0, 1, 2, 3, 0, 1});
}

TEST_CASE("a buffer whose size is no power of two holds exactly that many") {
  Bench bench(reorder_bench(3));
  bench.feed("in", "cost", {10, 10, 10, 10, 10}).run();
  CHECK(bench.times("q", Transfer::pop) == Times{0, 0, 1, 11, 21});
}

TEST_CASE("completing a ticket twice is an error") {
  Bench bench(reorder_bench(4, true));
  CHECK_THROWS_WITH(bench.feed("in", "cost", {1}).run(), has("a ticket that is not out: 0"));
}

}  // namespace gfsim::test
