#include "tests/blocks/library/packets.h"

namespace gfsim::test::library {
namespace {

struct Command : Payload {
  Command() : Payload("Command") {}
  NamedField name = add("name", 8), lane = add("lane", 2), cycles = add("cycles", 8),
             latency = add("latency", 8);
  NamedField gate = add("gate", 4), gate_count = add("gate_count", 4), await = add("await", 4);
  NamedField await_count = add("await_count", 4), asks = add("asks", 1), ticket = add("ticket", 4);
  NamedField posts = add("posts", 4, 2);
};

// Two inputs of two lanes. What asks is answered by a pipeline of 10 stages.
System two_threads(std::uint64_t depth = 4, std::uint64_t in_flight = 4) {
  const System system("threads");
  const auto answers = feedback<Command>(system);
  const SequencerPrice price{Var::field("cycles"), Var::field("latency")};
  const Sequenced<Command> lanes = sequencer<Command>(
      system, {source<Command>(system, {.name = "a"}), source<Command>(system, {.name = "b"})},
      {.lanes = {2, 2},
       .depth = depth,
       .in_flight = in_flight,
       .counters = 8,
       .lane = "lane",
       .gate = "gate",
       .gate_count = "gate_count",
       .await = "await",
       .await_count = "await_count",
       .posts = "posts",
       .price = price,
       .asks = "asks",
       .ticket = "ticket",
       .answers = answers,
       .answered_price = price});
  answers.connect(pipeline(system, lanes.requests.value(), {.stages = 10}));
  finish(system, lanes.completed);
  return system;
}

Times completions(const std::vector<Values>& a, const std::vector<Values>& b = {},
                  const System& system = two_threads()) {
  Bench bench(system);
  REQUIRE(bench.feed("a", a).feed("b", b).run() == Status::finished);
  return bench.times("out");
}

}  // namespace

// A first token is offered at 0, sent to its lane at 1, and begins at 2.
TEST_CASE("a sequencer's lanes run side by side, and each in order") {
  CHECK(completions({{{"cycles", 10}}, {{"cycles", 5}}}) == Times{12, 17});
  CHECK(completions({{{"cycles", 10}}, {{"cycles", 5}, {"lane", 1}}}) == Times{8, 12});
}

TEST_CASE("latency leaves a sequencer's lane free, but nothing overtakes") {
  const std::vector<Values> tokens{
      {{"cycles", 2}, {"latency", 20}}, {{"cycles", 2}, {"latency", 21}}, {{"cycles", 1}}};
  CHECK(completions(tokens) == Times{24, 27, 28});
  CHECK(completions(tokens, {}, two_threads(4, 1)) == Times{24, 47, 48});
}

TEST_CASE("an await holds up one lane, and a gate the whole input") {
  const std::vector<Values> poster{{{"cycles", 10}, {"posts", {3, 5}}}};
  const Values bystander{{"lane", 1}, {"cycles", 1}};
  CHECK(completions({{{"await", 5}, {"await_count", 1}}, bystander}, poster) == Times{4, 12, 14});
  CHECK(completions({{{"gate", 3}, {"gate_count", 1}}, bystander}, poster) == Times{12, 15, 16});
}

TEST_CASE("a full queue stops a sequencer's input") {
  const std::vector<Values> tokens{{{"cycles", 10}}, {{"cycles", 1}}, {{"cycles", 1}}, {{"lane", 1}}};
  CHECK(completions(tokens) == Times{6, 12, 13, 14});
  CHECK(completions(tokens, {}, two_threads(1)) == Times{12, 13, 15, 16});
}

TEST_CASE("a token that asks holds its lane for its price, and until it is answered") {
  CHECK(completions({{{"asks", 1}, {"cycles", 3}}}) == Times{14});
  CHECK(completions({{{"asks", 1}, {"cycles", 30}, {"latency", 5}}}) == Times{37});
}

TEST_CASE("a count that never comes is a deadlock, and an unknown lane or counter is refused") {
  CHECK(Bench(two_threads()).feed("a", {{{"await", 1}, {"await_count", 1}}}).run() == Status::deadlocked);
  CHECK_THROWS_WITH(Bench(two_threads()).feed("a", "lane", {2}).run(), has("a lane that its input lacks: 2"));
  CHECK_THROWS_WITH(Bench(two_threads()).feed("a", "posts", {8}).run(),
                    has("a counter that does not exist: 8"));
}

TEST_CASE("a link passes bytes with no gap, and lets empty tokens overtake") {
  const System system("link");
  finish(system, link(system, packets(system, "in", 4), {.bytes = &Packet::data, .bytes_per_cycle = 10}));
  Bench bench(system);
  bench.feed("in", "data", {4, 6, 25, 0, 5, 1}).run();
  CHECK(bench.values("out", "data") == Words{0, 4, 6, 25, 5, 1});
  CHECK(bench.times("out") == Times{1, 2, 2, 5, 5, 6});
}

TEST_CASE("a cache drops the least recently used entries until a new one fits") {
  Payload access("Access");
  for (const char* field : {"key", "keys", "size", "dirties", "misses", "written_back", "age"})
    access.add(field, 8);
  const System system("cache");
  finish(system, cache(system, source(system, access, {.name = "in"}),
                       {.entries = 4,
                        .capacity = 10,
                        .key = "key",
                        .keys = "keys",
                        .size = "size",
                        .dirties = "dirties",
                        .misses = "misses",
                        .written_back = "written_back",
                        .age = "age"}));
  const auto touch = [](Word key, Word keys, Word size, Word dirties = 0) {
    return Values{{"key", key}, {"keys", keys}, {"size", size}, {"dirties", dirties}};
  };
  Bench bench(system);
  bench
      .feed("in", {touch(1, 3, 3, 1), touch(1, 1, 3), touch(9, 1, 7), touch(1, 2, 3), touch(20, 5, 1),
                   touch(20, 1, 1), touch(30, 0, 1)})
      .run();
  CHECK(bench.values("out", "misses") == Words{3, 0, 1, 1, 5, 1, 0});
  CHECK(bench.values("out", "written_back") == Words{0, 0, 6, 0, 3, 0, 0});
  Bench shared(system);
  shared.feed("in", {touch(1, 1, 1), touch(2, 1, 1), touch(1, 1, 1), touch(1, 2, 1)}).run();
  CHECK(shared.values("out", "age") == Words{255, 255, 2, 2});
}

}  // namespace gfsim::test::library
