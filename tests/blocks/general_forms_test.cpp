// Small cases, worked out by hand, of the policies and forms that the out-of-order blocks have.
#include <numeric>

#include "blocks/catalog.h"
#include "sim/deadlock.h"
#include "sim/freeze/resize.h"
#include "tests/blocks/items.h"

namespace gfsim::test {
namespace {

std::vector<Values> items(const char* field, const Words& values, const char* other = "at",
                          const Words& others = {}) {
  std::vector<Values> tokens;
  tokens.reserve(values.size());
  for (Word id = 0; id < values.size(); ++id)
    tokens.push_back({{"id", id}, {field, values[id]}, {other, id < others.size() ? others[id] : 0}});
  return tokens;
}

// Lanes of unequal speed before a keyed reorder, with no feedback.
FrozenGraph lanes_and_reorder(std::uint64_t entries) {
  const System system("bench");
  const auto in = timed_source(system, "in").named("fetched");
  const auto completed = engine(system, route(system, in, {.by = &Item::kind}), {.price = in[&Item::cost]});
  sink(system, reorder(system, completed, {.by = &Item::id, .entries = entries, .width = 2}).named("out"));
  return system.freeze();
}

}  // namespace

TEST_CASE("a pipelined engine is free during a token's latency") {
  const auto completions = [](std::uint64_t in_flight) {
    const System system("bench");
    const auto in = timed_source(system, "in");
    sink(system,
         engine(system, in, {.price = 2, .latency = in[&Item::cost], .in_flight = in_flight}).named("out"));
    Bench bench(system);
    bench.feed("in", items("cost", {10, 10, 0, 1})).run();
    return std::pair(bench.values("out", "id"), bench.times("out"));
  };
  CHECK(completions(8) == std::pair(Words{2, 3, 0, 1}, Times{6, 9, 12, 14}));
  // The second holds the lane until the first has landed, and the fourth until the second has.
  CHECK(completions(1) == std::pair(Words{0, 2, 1, 3}, Times{12, 14, 22, 23}));
}

TEST_CASE("the tokens of one queue take any free lane of an engine") {
  const System system("bench");
  const auto in = timed_source(system, "in", 2);
  sink(system, engine(system, in, {.price = in[&Item::cost], .lanes = 2}).named("out"));
  Bench bench(system);
  bench.feed("in", items("cost", {10, 3, 3, 3})).run();
  CHECK(bench.values("out", "id") == Words{1, 2, 3, 0});
  CHECK(bench.times("out") == Times{3, 6, 9, 10});
}

TEST_CASE("round-robin passes over a full output, and the least loaded one holds the fewest tokens") {
  const auto second_output = [](const char* policy) {
    const System system("bench");
    const auto out = route(system, timed_source(system, "in"), {.policy = policy});
    sink(system, out[0].via({.depth = 2, .latency = 50}));
    sink(system, out[1].via(at_once(1)));
    Bench bench(system);
    bench.feed("in", "id", {0, 1, 2, 3, 4, 5}).run();
    return std::pair(bench.values("route.out1", "id"), bench.times("route.out1"));
  };
  CHECK(second_output("round_robin") == std::pair(Words{1, 3, 4, 5}, Times{1, 3, 4, 5}));
  CHECK(second_output("least_loaded") == std::pair(Words{1, 2, 3, 4, 5}, Times{1, 2, 3, 4, 5}));
  CHECK(second_output("rotating") == std::pair(Words{1, 3, 4, 5}, Times{1, 3, 5, 7}));
}

TEST_CASE("with `done`, a token loads its output until it comes back") {
  const System system("bench");
  const auto in = timed_source(system, "in");
  const auto done = feedback<Item>(system);
  const auto lanes = route(system, in, {.policy = "least_loaded", .done = done, .id = &Item::id});
  done.connect(engine(system, lanes, {.price = in[&Item::cost]}));
  Bench bench(system);
  bench.feed("in", items("cost", {100, 1, 1, 1}, "at", {0, 10, 20, 30})).run();
  CHECK(bench.values("route.out1", "id") == Words{1, 2, 3});
}

TEST_CASE("issue's windows share its width, and take turns") {
  const System system("bench");
  const auto out = issue<Item>(system, {timed_source(system, "a", 4), timed_source(system, "b", 4)}, {},
                               {.staging = 4, .width = 3});
  for (const auto& lane : out) sink(system, lane);
  Bench bench(system);
  bench.feed("a", "id", {1, 2, 3, 4}).feed("b", "id", {1, 2}).run();
  CHECK(bench.times("issue.out0") == Times{0, 0, 0, 1});
  CHECK(bench.times("issue.out1") == Times{1, 1});
}

TEST_CASE("in order, a ready token waits behind one that is not") {
  const auto issued = [](const char* policy) {
    const System system("bench");
    sink(system, issue<Item>(system, {timed_source(system, "in")}, {timed_source(system, "wakeup")},
                             {.needs = &Item::reads, .provides = &Item::writes, .policy = policy})[0]);
    Bench bench(system);
    bench.feed("in", items("reads", {5, 0})).feed("wakeup", {{{"writes", 5}, {"at", 9}}}).run();
    return std::pair(bench.values("issue.out0", "id"), bench.times("issue.out0"));
  };
  CHECK(issued("oldest") == std::pair(Words{1, 0}, Times{1, 9}));
  CHECK(issued("in_order") == std::pair(Words{0, 1}, Times{9, 10}));
}

TEST_CASE("a reorder retires the completed tokens themselves, up to its width") {
  const System system("bench");
  const auto done = feedback<Item>(system);
  const auto rob = reorder(system, timed_source(system, "in"), done, {.width = 2});
  const auto lanes = rob.allocated.via(at_once(1));
  done.connect(engine(system, lanes, {.price = lanes[&Item::cost], .lanes = 4}));
  sink(system, rob.retired.named("out"));
  Bench bench(system);
  CHECK(bench.feed("in", items("cost", {20, 1, 2, 3})).run() == Status::finished);
  CHECK(bench.values("out", "cost") == Words{20, 1, 2, 3});
  CHECK(bench.times("out") == Times{21, 21, 22, 22});
}

TEST_CASE("a keyed reorder counts up from its start, and wraps") {
  const System system("bench");
  sink(system, reorder(system, timed_source(system, "in"), {.by = &Item::kind, .entries = 3, .start = 2})
                   .named("out"));
  Bench bench(system);
  CHECK(bench.feed("in", "kind", {0, 3, 2, 2, 1}).run() == Status::finished);
  CHECK(bench.values("out", "kind") == Words{2, 3, 0, 1, 2});
  CHECK(bench.times("out") == Times{2, 3, 4, 5, 6});
}

TEST_CASE("a keyed reorder is not overrun by a fast lane, whatever its size") {
  const std::uint64_t entries = GENERATE(1, 4, 16);
  Words costs(100, 1), kinds(100, 1), in_order(100);
  costs[0] = 1000, kinds[0] = 0;
  std::iota(in_order.begin(), in_order.end(), 0);
  for (const FrozenGraph& graph :
       {lanes_and_reorder(entries), resized(*lanes_and_reorder(8), {{"reorder.entries", entries}})}) {
    Bench bench(graph);
    CHECK(bench.feed("in", items("cost", costs, "kind", kinds)).run() == Status::finished);
    CHECK(bench.values("out", "id") == in_order);
    CHECK(std::ranges::count_if(bench.times("fetched"), [](Time at) { return at < 1000; }) ==
          static_cast<std::ptrdiff_t>(entries));
  }
}

TEST_CASE("a key that never comes is a deadlock") {
  Bench bench(lanes_and_reorder(4));
  CHECK(bench.feed("in", "id", {0, 2}).run() == Status::deadlocked);
  CHECK_THAT(diagnose(bench.machine()).text(), has("reorder waits for its oldest entry"));
}

TEST_CASE("in one window, a token waits for the one that it names, and then for its resource") {
  const System system("bench");
  const auto in = timed_source(system, "in");
  sink(system,
       schedule(
           system, in,
           {.by = &Item::id, .waits_for = &Item::cost, .resource = &Item::kind, .price = 5, .resources = 2})
           .named("out"));
  Bench bench(system);
  constexpr Word none = 0xffff;
  SECTION("an earlier one") {
    CHECK(bench.feed("in", items("cost", {none, 0, none, none}, "kind", {0, 1, 0, 1})).run() ==
          Status::finished);
    CHECK(bench.values("out", "id") == Words{0, 3, 2, 1});
    CHECK(bench.times("out") == Times{5, 8, 10, 13});
  }
  SECTION("a later one, and one that left long ago") {
    CHECK(bench.feed("in", items("cost", {1, none, 0}, "at", {0, 1, 50})).run() == Status::finished);
    CHECK(bench.times("out") == Times{6, 11, 55});
  }
  SECTION("one that never comes") { CHECK(bench.feed("in", items("cost", {7})).run() == Status::deadlocked); }
}

TEST_CASE("credits count by key, and what is left over is no deadlock") {
  const System system("bench");
  sink(system,
       credit(system, timed_source(system, "in"), timed_source(system, "signals"),
              {.credits = 0, .cost = &Item::cost, .keys = 3, .key = &Item::kind, .return_key = &Item::kind})
           .named("out"));
  Bench bench(system);
  bench.feed("signals", items("kind", {1, 2, 0, 0, 2}, "at", {3, 5, 7, 9, 11}));
  CHECK(bench.feed("in", items("kind", {0, 1}, "cost", {2, 1})).run() == Status::finished);
  CHECK(bench.times("out") == Times{9, 10});
}

TEST_CASE("a table counts every increment, however close they come") {
  const System system("bench");
  sink(system, table(system, timed_source(system, "in", 4),
                     {.entries = 1, .key = &Item::kind, .value = &Item::cost, .update = "add"})
                   .named("out"));
  Bench bench(system);
  bench.feed("in", "id", Words(12)).run();
  CHECK(bench.values("out", "cost") == Words{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
  CHECK(bench.times("out").back() == 2);
  CHECK(bench.machine().contents(bench.machine().graph().find_block("table")) == Words{12});
}

TEST_CASE("an associative table replaces the least recently used key of a set") {
  const System system("bench");
  sink(system, table(system, timed_source(system, "in"),
                     {.entries = 4,
                      .key = &Item::id,
                      .value = &Item::cost,
                      .update = "add",
                      .ways = 2,
                      .hit = &Item::fault})
                   .named("out"));
  Bench bench(system);
  // 104 replaces 102, and 102 then 104. The odd key is in the other set.
  bench.feed("in", "id", {100, 102, 100, 7, 104, 100, 102, 7}).run();
  CHECK(bench.values("out", "fault") == Words{0, 0, 1, 0, 0, 1, 0, 1});
  CHECK(bench.values("out", "cost") == Words{0, 0, 1, 0, 0, 2, 0, 1});
}

TEST_CASE("a memory's earlier port goes first, and a write can answer with the old word") {
  const System system("bench");
  const auto out = memory(system, Streams<Item>{timed_source(system, "a"), timed_source(system, "b")},
                          {.address = &Item::kind,
                           .write = &Item::fault,
                           .data = &Item::cost,
                           .result = &Item::id,
                           .init = 7,
                           .answer = "old"});
  for (const auto& port : out) sink(system, port);
  Bench bench(system);
  bench.feed("a", items("cost", {20, 30}, "fault", {1, 1})).feed("b", items("kind", {0, 1})).run();
  CHECK(bench.values("memory.out0", "id") == Words{7, 20});
  CHECK(bench.values("memory.out0", "cost") == Words{20, 30});
  CHECK(bench.values("memory.out1", "id") == Words{30, 7});
  CHECK(bench.times("memory.out1") == Times{3, 4});
}

}  // namespace gfsim::test
