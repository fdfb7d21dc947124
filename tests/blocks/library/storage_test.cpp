// memory, table, pool and credit.
#include "sim/deadlock.h"
#include "tests/blocks/library/packets.h"

namespace gfsim::test::library {
namespace {

System memory_of(MemoryOptions<Packet> options, std::uint64_t rate) {
  const System system("top");
  options.address = &Packet::key;
  options.write = &Packet::flag;
  options.data = &Packet::data;
  finish(system, memory(system, packets(system, "in", rate), options));
  return system;
}

System table_of(std::uint64_t entries) {
  const System system("top");
  finish(system, table(system, packets(system, "reads"), packets(system, "writes", 2),
                       {.entries = entries,
                        .key = &Packet::key,
                        .value = &Packet::data,
                        .write_key = &Packet::key,
                        .write_value = &Packet::data}));
  return system;
}

System pool_of(std::uint64_t ids) {
  const System system("top");
  finish(system, pool(system, packets(system, "in", 2), timed_packets(system, "back", 2),
                      {.ids = ids, .id = &Packet::key}));
  return system;
}

System credit_of(std::uint64_t credits) {
  const System system("top");
  finish(system, credit(system, packets(system, "in", 4), timed_packets(system, "back"),
                        {.credits = credits, .amount = &Packet::key}));
  return system;
}

}  // namespace

TEST_CASE("a memory reads what was last written, after its latency") {
  Bench bench(memory_of({.words = 5, .latency = 7}, 1));
  bench.feed("in", {{{"key", 3}, {"data", 99}},
                    {{"key", 3}, {"flag", 1}, {"data", 41}},
                    {{"key", 3}},
                    {{"key", 4}, {"flag", 1}, {"data", 0xffff}}});
  CHECK(bench.run() == Status::finished);
  CHECK(bench.values("out", "data") == Words{0, 41, 41, 0xffff});
  CHECK(bench.times("out", Transfer::pop) == Times{8, 9, 10, 11});
  CHECK(contents_of(bench, "memory") == Words{0, 0, 0, 41, 0xffff});
}

TEST_CASE("strided accesses use banks / gcd(stride, banks) of a memory's banks") {
  const Word stride = GENERATE(1, 2, 3, 4, 6);
  Bench bench(memory_of({.words = 256, .banks = 6, .bank_cycles = 5}, 6));
  Words addresses = count_from(0, 36);
  for (Word& address : addresses) address *= stride;
  bench.feed("in", "key", addresses).run();
  const Word batches = 36 / (6 / std::gcd(stride, Word{6}));
  CHECK(bench.times("out").back() == 2 + 5 * (batches - 1));
}

TEST_CASE("a bank conflict holds up the requests behind it") {
  Bench bench(memory_of({.banks = 4}, 4));
  bench.feed("in", "key", {0, 1, 4, 2}).run();
  CHECK(bench.times("out") == Times{2, 2, 3, 3});
}

TEST_CASE("a memory refuses an address past its end") {
  Bench bench(memory_of({.words = 5}, 1));
  CHECK_THROWS_WITH(bench.feed("in", "key", {4, 5}).run(), has("memory, at tick 2: an address past the end"));
}

TEST_CASE("a table's reads see the old state, and the later of two writes stays") {
  Bench bench(table_of(3));
  bench.feed("reads", "key", {2, 2, 2, 0});
  bench.feed("writes", {{{"key", 2}, {"data", 5}}, {{"key", 2}, {"data", 6}}, {{"key", 2}, {"data", 7}}});
  CHECK(bench.run() == Status::finished);
  CHECK(bench.values("out", "data") == Words{0, 6, 7, 0});
  CHECK(contents_of(bench, "table") == Words{0, 0, 7});
}

TEST_CASE("a table refuses a key that has no entry, on either port") {
  Bench bench(table_of(3));
  CHECK_THROWS_WITH(bench.feed(GENERATE("reads", "writes"), "key", {3}).run(),
                    has("a key that has no entry: 3"));
}

TEST_CASE("a pool hands out the lowest free id, in the epoch in which it comes back") {
  Bench bench(pool_of(3));
  bench.feed("in", "key", Words(6, 255));
  bench.feed("back", {{{"key", 2}, {"data", 5}}, {{"key", 0}, {"data", 5}}, {{"key", 1}, {"data", 8}}});
  CHECK(bench.run() == Status::finished);
  CHECK(bench.values("out", "key") == Words{0, 1, 2, 0, 2, 1});
  CHECK(bench.times("out") == Times{1, 1, 2, 6, 6, 9});
  CHECK(gauge_named(bench, "pool.taken").level() == 3);
}

TEST_CASE("a pool refuses an id that is not out") {
  Bench bench(pool_of(3));
  bench.feed("in", "key", {0}).feed("back", {{{"key", GENERATE(1U, 200U)}, {"data", 5}}});
  CHECK_THROWS_WITH(bench.run(), has("pool, at tick 6: the return of an id that is not out"));
}

TEST_CASE("a pool's ids must fit their field") {
  CHECK_NOTHROW(pool_of(256).freeze());
  CHECK_THROWS_WITH(pool_of(257).freeze(), has("its ids need 9 bits"));
}

TEST_CASE("credits limit throughput to their number over the round trip") {
  const std::uint64_t credits = GENERATE(1, 3, 10, 12);
  const System system("top");
  const auto returned = feedback<Packet>(system);
  const auto sent = credit(system, packets(system, "in"), returned, {.credits = credits});
  // A cycle in each of two queues, and eight in the pipeline.
  const auto copies = fork(system, pipeline(system, sent, {.stages = 8}));
  returned.connect(copies[0]);
  finish(system, copies[1]);
  Bench bench(system);
  CHECK(bench.feed("in", "key", count_from(0, 31)).run() == Status::finished);
  CHECK(bench.times("credit.out").back() == 1 + 30 * 10 / std::min<Word>(credits, 10));
}

TEST_CASE("one token can return several credits, and running out names the parameter") {
  Bench bench(credit_of(3));
  bench.feed("in", "key", count_from(0, 6)).feed("back", {{{"key", 2}, {"data", 4}}});
  REQUIRE(bench.run() == Status::deadlocked);
  CHECK(bench.times("out") == Times{1, 1, 1, 5, 5});
  CHECK(diagnose(bench.machine()).raise == "credit.credits");
}

TEST_CASE("a credit refuses the return of more than are out") {
  Bench bench(credit_of(3));
  bench.feed("in", "key", {0}).feed("back", {{{"key", 2}, {"data", 4}}});
  CHECK_THROWS_WITH(bench.run(), has("credit, at tick 5: the return of more credits than are out"));
}

}  // namespace gfsim::test::library
