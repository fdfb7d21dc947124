#include <random>

#include "tests/blocks/library/packets.h"

namespace gfsim::test::library {
namespace {

// Input i sends the data 10 i, 10 i + 1, ...
Words merged_order(const std::vector<std::size_t>& counts, std::uint64_t in_rate,
                   const MergeOptions& options) {
  const System system("top");
  Streams<Packet> inputs;
  while (inputs.size() < counts.size()) {
    inputs.push_back(packets(system, "in" + std::to_string(inputs.size()), in_rate));
  }
  finish(system, merge(system, inputs, options));
  Bench bench(system);
  for (std::size_t i = 0; i < counts.size(); ++i) {
    bench.feed("in" + std::to_string(i), "data", count_from(10 * i, counts[i]));
  }
  CHECK(bench.run() == Status::finished);
  return bench.values("out", "data");
}

System switch_of(std::size_t ports, Arbitration policy = Arbitration::round_robin, std::uint64_t rate = 1) {
  const System system("top");
  Streams<Packet> inputs;
  while (inputs.size() < ports) inputs.push_back(packets(system, "in" + std::to_string(inputs.size()), rate));
  std::size_t port = 0;
  for (const auto& out : crossbar(system, inputs, {.by = &Packet::key, .outputs = ports, .policy = policy})) {
    finish(system, out, "out" + std::to_string(port++));
  }
  return system;
}

// Tokens for each port and cycle, while every input has a backlog for uniformly random outputs.
double saturation_throughput(std::size_t ports) {
  constexpr Time cycles = 3000;
  Bench bench(switch_of(ports));
  std::mt19937_64 random(1);
  for (std::size_t port = 0; port < ports; ++port) {
    Words keys(cycles);
    for (Word& key : keys) key = random() % ports;
    bench.feed("in" + std::to_string(port), "key", keys);
  }
  bench.run(cycles);
  std::size_t moved = 0;
  for (std::size_t port = 0; port < ports; ++port) moved += bench.times("out" + std::to_string(port)).size();
  return static_cast<double>(moved) / static_cast<double>(ports * cycles);
}

}  // namespace

TEST_CASE("a round-robin merge takes turns, and skips inputs that have nothing") {
  CHECK(merged_order({3, 1, 2}, 1, {}) == Words{0, 10, 20, 1, 21, 2});
  CHECK(merged_order({3, 3, 3}, 2, {}) == Words{0, 10, 20, 1, 11, 21, 2, 12, 22});
}

TEST_CASE("a priority merge serves the lowest input first, within that input's rate") {
  CHECK(merged_order({3, 2}, 1, {.policy = Arbitration::priority}) == Words{0, 1, 2, 10, 11});
  CHECK(merged_order({4, 2}, 2, {.policy = Arbitration::priority, .rate = 3}) == Words{0, 1, 10, 2, 3, 11});
}

TEST_CASE("a merge takes turns among more than 64 inputs") {
  Words expected;
  for (Word turn = 0; turn < 140; ++turn) expected.push_back(turn % 70 * 10 + turn / 70);
  CHECK(merged_order(std::vector<std::size_t>(70, 2), 1, {}) == expected);
}

TEST_CASE("a merge of nothing is refused by name") {
  CHECK_THROWS_WITH(merge(System("top").scope("bus"), Streams<Packet>{}),
                    has("bus.merge (merge): it has no input"));
}

TEST_CASE("a crossbar moves a permutation at full rate") {
  Bench bench(switch_of(3, Arbitration::round_robin, 2));
  bench.feed("in0", "key", {1, 1, 2, 2})
      .feed("in1", "key", {2, 2, 0, 0})
      .feed("in2", "key", {0, 0, 1, 1})
      .run();
  for (const char* out : {"out0", "out1", "out2"}) CHECK(bench.times(out) == Times{1, 1, 2, 2});
}

TEST_CASE("each output of a crossbar arbitrates by itself, and a loser holds up its queue") {
  const Arbitration policy = GENERATE(Arbitration::round_robin, Arbitration::priority);
  Bench bench(switch_of(2, policy));
  bench.feed("in0", "key", {0, 0, 0}).feed("in1", {{{"key", 0}, {"data", 1}}, {{"key", 1}}}).run();
  const bool fair = policy == Arbitration::round_robin;
  CHECK(bench.values("out0", "data") == (fair ? Words{0, 1, 0, 0} : Words{0, 0, 0, 1}));
  CHECK(bench.times("out1") == Times{fair ? 3U : 5U});
}

// Head-of-line blocking limits a switch with one FIFO for each input, towards 2 - sqrt(2) for many ports.
TEST_CASE("a saturated crossbar has the throughput that queueing theory gives") {
  CHECK(std::abs(saturation_throughput(2) - 0.75) < 0.015);
  CHECK(std::abs(saturation_throughput(8) - 0.6184) < 0.015);
}

TEST_CASE("a crossbar refuses a token for an output that does not exist") {
  Bench bench(switch_of(3));
  CHECK_THROWS_WITH(bench.feed("in1", "key", {2, 3}).run(),
                    has("crossbar, at tick 2: a token for an output"));
}

}  // namespace gfsim::test::library
