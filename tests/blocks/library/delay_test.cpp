// observe, queue, pipeline and cdc. A source pushes in cycle 0, so the first pop is in cycle 1.
#include "tests/blocks/library/packets.h"

namespace gfsim::test::library {

TEST_CASE("observe records pushes and pops, and changes no timing") {
  const auto build = [](bool observed) {
    const System system("top");
    const auto slow = queue(system, packets(system, "in"), {.depth = 2, .latency = 3});
    finish(system, observed ? observe(system, slow, "probe") : slow);
    return system.freeze();
  };
  Bench plain(build(false)), watched(build(true));
  const Recording recording(watched.machine());
  plain.feed("in", "key", {7, 8, 9}).run();
  REQUIRE(watched.feed("in", "key", {7, 8, 9}).run() == Status::finished);
  CHECK(watched.transcript() == plain.transcript());

  REQUIRE(recording["probe"].size() == 3);
  const Observation& last = recording["probe"].back();
  CHECK(Words{Packet().key.get(last.token.data()), last.pushed, last.popped} == Words{9, 5, 8});
  CHECK_THROWS_WITH(recording["prob"], has("did you mean 'probe'"));
  CHECK_THROWS_WITH(recording["in"], has("name an observe"));
}

TEST_CASE("a queue holds exactly its depth") {
  const System system("top");
  finish(system, queue(system, packets(system, "in"), {.depth = 5}));
  Bench bench(system);
  allow(bench, 0);
  CHECK(bench.feed("in", "key", count_from(0, 20)).run() == Status::deadlocked);
  CHECK(bench.times("out") == Times{1, 2, 3, 4, 5});
}

TEST_CASE("a queue's throughput is its depth over a slot's round trip, as Little's law says") {
  const bool refill = GENERATE(false, true);
  const System system("top");
  finish(system, queue(system, packets(system, "in"), {.depth = 3, .latency = 9, .refill = refill}));
  Bench bench(system);
  bench.feed("in", "key", count_from(0, 31)).run();
  const Time round_trip = refill ? 9 : 10;
  CHECK(bench.times("out").back() == 1 + 10 * round_trip);
}

TEST_CASE("a queue changes the rate, and keeps the order") {
  const System system("top");
  finish(system, queue(system, packets(system, "in", 4), {.depth = 6, .rate = 3}));
  Bench bench(system);
  bench.feed("in", "key", count_from(0, 8)).run();
  CHECK(bench.times("out") == Times{1, 1, 1, 2, 2, 2, 3, 3});
  CHECK(bench.values("out", "key") == count_from(0, 8));
}

TEST_CASE("a queue's buffer cannot be given a second shape") {
  const System system("top");
  finish(system, queue(system, packets(system, "in"), {.depth = 4}).via({.depth = 8}));
  CHECK_THROWS_WITH(system.freeze(), has("queue (queue): its output is the buffer"));
}

TEST_CASE("a pipeline adds its stages to the latency, at full rate") {
  const std::uint64_t stages = GENERATE(1, 10, 100);
  const System system("top");
  finish(system, pipeline(system, packets(system, "in", 2), {.stages = stages}));
  Bench bench(system);
  CHECK(bench.feed("in", "key", count_from(0, 5)).run() == Status::finished);
  CHECK(bench.times("out", Transfer::pop) ==
        Times{stages + 1, stages + 1, stages + 2, stages + 2, stages + 3});
  CHECK(gauge_named(bench, "pipeline.stages").area(1000) == 3 * stages);
}

TEST_CASE("a stalled pipeline keeps its bubbles") {
  const System system("top");
  finish(system, pipeline(system, timed_packets(system, "in"), {.stages = 4}));
  Bench bench(system);
  allow(bench, 0);
  // The first token fills `out`, and the second stalls in cycle 6 with the third two stages behind.
  bench.feed("in", "data", {0, 1, 3}).run(20);
  CHECK(gauge_named(bench, "pipeline.stages").level() == 2);
  allow(bench, never);
  bench.run();
  CHECK(bench.times("out") == Times{5, 21, 23});
}

TEST_CASE("a pipeline that could hold too many tokens is refused") {
  const System system("top");
  finish(system, pipeline(system, packets(system, "in", 2), {.stages = max_stages}));
  CHECK_THROWS_WITH(system.freeze(), has("lower `stages` or the rate"));
}

TEST_CASE("a cdc delivers a token its stages after the next edge of the other clock") {
  const System system("top"), fast = system.clock(2), slow = system.clock(5);
  finish(slow, cdc(slow, timed_packets(fast, "in"), {.stages = 2}));
  Bench bench(system);
  // Written at ticks 2, 20 and 44. The next slow edges are 5, 25 and 45.
  CHECK(bench.feed("in", "data", {0, 9, 21}).run() == Status::finished);
  CHECK(bench.times("in.out", Transfer::pop) == Times{2, 20, 44});
  CHECK(bench.times("out") == Times{15, 35, 55});
}

TEST_CASE("a deep cdc runs at the pace of the slower clock") {
  const auto [from, to] = GENERATE(std::pair<Time, Time>{3, 7}, std::pair<Time, Time>{7, 3});
  const System system("top");
  finish(system.clock(to), cdc(system.clock(to), packets(system.clock(from), "in"), {.depth = 16}));
  Bench bench(system);
  bench.feed("in", "key", count_from(0, 100)).run();
  CHECK(bench.times("out")[99] - bench.times("out")[9] == 90 * 7);
  CHECK(bench.values("out", "key") == count_from(0, 100));
}

TEST_CASE("a cdc of one slot moves a token for each round trip through both synchronizers") {
  const System system("top");
  finish(system, cdc(system, packets(system, "in"), {.depth = 1, .stages = 3}));
  Bench bench(system);
  bench.feed("in", "key", {1, 2, 3}).run();
  CHECK(bench.times("out") == Times{5, 13, 21});
}

}  // namespace gfsim::test::library
