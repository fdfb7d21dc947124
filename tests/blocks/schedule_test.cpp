#include "sim/deadlock.h"
#include "tests/blocks/items.h"

namespace gfsim::test {
namespace {

System schedule_bench(std::uint64_t tags) {
  const System system("bench");
  const auto in = timed_source(system, "in");
  const auto done = feedback<Item>(system);
  const auto rob = reorder_in_runs(system, in, done, {.entries = 4, .with_released = true});
  sink(system, rob.retired);
  done.connect(schedule(system.scope("x"), rob.allocated.via(at_once(1)), rob.released->via(at_once(1)),
                        {.by = &Item::kind,
                         .groups = {{"a"}, {"b"}},
                         .reads = &Item::reads,
                         .writes = &Item::writes,
                         .after = &Item::after,
                         .tags = tags},
                        [&](const Streams<Item>& issued) {
                          return engine(system.scope("x"), issued, {.price = in[&Item::cost]})
                              .via({.depth = 2, .refill = true})
                              .named("completed");
                        }));
  return system;
}

}  // namespace

TEST_CASE("a reader starts a cycle after its writer completes, and a second writer does not wait") {
  Bench bench(schedule_bench(8));
  bench
      .feed("in", {{{"writes", 1}, {"cost", 10}},
                   {{"kind", 1}, {"id", 1}, {"reads", 1}},
                   {{"kind", 1}, {"id", 2}, {"writes", 1}},
                   {{"kind", 1}, {"id", 3}, {"reads", 1}}})
      .run();
  CHECK(bench.values("x.issued.b0", "id") == Words{2, 3, 1});
  CHECK(bench.times("x.issued.b0") == Times{2, 4, 11});
}

TEST_CASE("`after` waits for a token by its distance back, however often tickets wrap") {
  Bench bench(schedule_bench(8));
  Times expected;
  for (Word round = 0; round < 20; ++round) {
    bench.feed("in", {{{"cost", 10}, {"at", 100 * round}}, {{"cost", 30}}, {{"kind", 1}, {"after", {0, 1}}}});
    expected.push_back(100 * round + 11);
  }
  CHECK(bench.run() == Status::finished);
  CHECK(bench.times("x.issued.b0") == expected);
}

TEST_CASE("rename takes the lowest free tag, and frees a tag when its displacer retires") {
  Bench bench(schedule_bench(2));
  bench
      .feed("in",
            {{{"writes", 2}, {"cost", 5}}, {{"reads", {1, 2}}, {"writes", 2}, {"cost", 5}}, {{"writes", 2}}})
      .run();
  CHECK(bench.values("x.renamed", "writes") == Words{1, 2, 32 + 1});
  CHECK(bench.values("x.renamed", "reads") == Words{0, 1, 0});
  CHECK(bench.times("x.renamed") == Times{0, 1, 13});
}

TEST_CASE("live keys that hold every tag are a deadlock that names the parameter") {
  Bench bench(schedule_bench(2));
  REQUIRE(bench.feed("in", "writes", {1, 2, 1, 1, 1, 1, 1, 1, 1}).run() == Status::deadlocked);
  const Deadlock deadlock = diagnose(bench.machine());
  CHECK(deadlock.raise == "x.rename.tags");
  CHECK_THAT(deadlock.waits.front(), has("x.rename waits for a free tag") && has("holds 2 of 2"));
}

}  // namespace gfsim::test
