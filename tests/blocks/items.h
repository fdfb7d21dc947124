#pragma once

#include "blocks/schedule/schedule.h"
#include "blocks/sink/sink.h"
#include "tests/harness/bench.h"
#include "tests/harness/catch.h"

namespace gfsim::test {

// A payload for the benches of the out-of-order blocks.
struct Item : Payload {
  Item() : Payload("Item") {}
  NamedField id = add("id", 16), kind = add("kind", 2), cost = add("cost", 16), at = add("at", 16);
  NamedField fault = add("fault", 1);
  NamedField reads = add("reads", 6, 3), writes = add("writes", 6, 3), after = add("after", 1, 2);
};

constexpr QueueShape at_once(std::uint64_t rate) { return {.depth = rate, .latency = 0, .rate = rate}; }

// A source whose tokens reach the next block in the cycle that their `at` names.
inline Stream<Item> timed_source(const System& system, const std::string& name, std::uint64_t rate = 1) {
  return source<Item>(system, {.name = name, .not_before = &Item::at}).via(at_once(rate));
}

}  // namespace gfsim::test
