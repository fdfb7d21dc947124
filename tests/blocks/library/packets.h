// What the tests of the general blocks have in common.
#pragma once

#include <numeric>

#include "blocks/catalog.h"
#include "tests/harness/bench.h"
#include "tests/harness/catch.h"

namespace gfsim::test::library {

struct Packet : Payload {
  Packet() : Payload("Packet") {}
  NamedField key = add("key", 8), flag = add("flag", 1), data = add("data", 16);
};

inline Stream<Packet> packets(const System& system, const std::string& name, std::uint64_t rate = 1) {
  return source<Packet>(system, {.name = name, .rate = rate});
}

// Packets that are offered from the cycle in their `data`.
inline Stream<Packet> timed_packets(const System& system, const std::string& name, std::uint64_t rate = 1) {
  return source<Packet>(system, {.name = name, .rate = rate, .not_before = &Packet::data});
}

// Ends a stream, whose queue is then called `name`.
template <class T>
void finish(const System& system, const Stream<T>& stream, const std::string& name = "out") {
  sink(system, stream.named(name), name + "_sink");
}

inline Words count_from(Word first, std::size_t count) {
  Words numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

// Lets the sink of `finish` take so many tokens from now on.
inline void allow(Bench& bench, std::uint64_t tokens, const std::string& name = "out") {
  bench.machine().drain(bench.machine().graph().find_block(name + "_sink")).allow(tokens);
}

inline const Gauge& gauge_named(Bench& bench, std::string_view name) {
  const std::vector<GaugeNode>& gauges = bench.machine().graph().gauges;
  const auto found = std::ranges::find(gauges, name, &GaugeNode::name);
  REQUIRE(found != gauges.end());
  return bench.machine().gauge(static_cast<std::size_t>(found - gauges.begin()));
}

inline Words contents_of(Bench& bench, std::string_view block) {
  return bench.machine().contents(bench.machine().graph().find_block(block));
}

}  // namespace gfsim::test::library
