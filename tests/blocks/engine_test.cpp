#include "tests/blocks/items.h"

namespace gfsim::test {
namespace {

System engine_bench(std::size_t lanes, const QueueShape& out) {
  const System system("bench");
  Streams<Item> in;
  while (in.size() < lanes) in.push_back(timed_source(system, "lane" + std::to_string(in.size())));
  sink(system,
       engine(system, in, {.price = in[0][&Item::cost] * Var::constant("scale", 2)}).via(out).named("out"));
  return system;
}

}  // namespace

TEST_CASE("an engine holds a token for its price, and for at least a cycle") {
  Bench bench(engine_bench(1, {}));
  bench.feed("lane0", "cost", {3, 0, 500, 3}).run();
  CHECK(bench.times("lane0.out", Transfer::pop) == Times{0, 6, 7, 1007});
  CHECK(bench.times("out") == Times{6, 7, 1007, 1013});
}

TEST_CASE("lanes complete in their order, and stay busy while there is no room") {
  Bench bench(engine_bench(2, {.depth = 1, .latency = 3}));
  bench.feed("lane0", {{{"id", 1}, {"cost", 1}, {"at", 2}}})
      .feed("lane1", {{{"id", 2}, {"cost", 2}}, {{"id", 3}}})
      .run();
  CHECK(bench.values("out", "id") == Words{1, 2, 3});
  CHECK(bench.times("out") == Times{4, 8, 12});
  CHECK(bench.times("lane1.out", Transfer::pop) == Times{0, 8});
  CHECK(static_cast<Word>(bench.machine().gauge(1).area(20)) == 12);
}

TEST_CASE("a lane runs its whole price, when others end a multiple of 64 cycles before it") {
  Bench bench(engine_bench(3, {}));
  bench.feed("lane0", "cost", {32, 32}).feed("lane1", "cost", {96}).feed("lane2", "cost", {160, 1}).run();
  CHECK(bench.times("out") == Times{64, 128, 192, 320, 322});
}

TEST_CASE("lanes past the 64th run like the others") {
  Bench bench(engine_bench(70, {}));
  bench.feed("lane69", "cost", {5}).feed("lane3", "cost", {6}).run();
  CHECK(bench.times("out") == Times{10, 12});
}

}  // namespace gfsim::test
