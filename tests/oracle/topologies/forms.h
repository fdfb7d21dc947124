// Runs a graph in several forms on the same random tokens, and compares all that can be seen.
#pragma once

#include "tests/harness/bench.h"

namespace gfsim::test {

// Gives each source so many tokens. A field `at` rises, `cycles` is small, and the last `held` is 0.
void feed_randomly(Bench& bench, std::uint64_t seed, std::size_t count);

// Checks each of `others` against the prebuilt form, with and without back-pressure. Returns the transfers.
std::size_t check_against_prebuilt(const FrozenGraph& graph, const std::vector<Backend>& others,
                                   std::size_t tokens = 60);

// The same for every epoch, specialized and RTL.
std::size_t check_all_forms(const FrozenGraph& graph, std::size_t tokens = 60);

// The RTL is clean under every warning that Verilator has.
void check_lint(const Graph& graph);

}  // namespace gfsim::test
