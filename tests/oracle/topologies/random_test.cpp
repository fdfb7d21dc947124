#include <cstdlib>
#include <set>

#include "backends/jit.h"
#include "tests/harness/catch.h"
#include "tests/oracle/topologies/forms.h"
#include "tests/oracle/topologies/weaver.h"

namespace gfsim::test {
namespace {

// scripts/random-topologies asks for other seeds.
std::uint64_t from_environment(const char* name, std::uint64_t otherwise) {
  const char* value = std::getenv(name);
  return value == nullptr ? otherwise : std::stoull(value);
}

FrozenGraph chosen_topologies() {
  return random_topologies(from_environment("GFSIM_FIRST_SEED", 1),
                           from_environment("GFSIM_SEEDS", seeds_for_every_block));
}

}  // namespace

TEST_CASE("a few random topologies move tokens through every block of the catalog") {
  Bench bench(random_topologies(1, seeds_for_every_block));
  feed_randomly(bench, 1, 60);
  bench.run();
  const Graph& graph = bench.machine().graph();
  std::set<const BlockSpec*> working{&observe_spec()};
  for (const QueueNode& queue : graph.queues) {
    if (bench.times(queue.name, Transfer::pop).size() < 20) continue;
    working.insert({graph.blocks[queue.producer].spec, graph.blocks[queue.consumer].spec});
  }
  CHECK(!observed_queues(graph).empty());
  for (const BlockSpec* spec : catalog()) {
    CAPTURE(spec->kind);
    CHECK(working.contains(spec));
  }
}

TEST_CASE("skipping idle epochs changes nothing in random topologies", "[random_topologies]") {
  const std::uint64_t first = from_environment("GFSIM_FIRST_SEED", 1);
  const std::uint64_t seeds = from_environment("GFSIM_SEEDS", 60);
  std::size_t transfers = 0;
  for (std::uint64_t seed = first; seed < first + seeds; ++seed) {
    CAPTURE(seed);
    const FrozenGraph graph = random_topologies(seed, 1);
    transfers += check_against_prebuilt(graph, {every_epoch(graph)});
  }
  // A few topologies deadlock early, but the run as a whole must have had something to compare.
  CHECK(transfers > 100 * seeds);
}

// Again one at a time: only a graph of up to 64 blocks is specialized with its wiring.
TEST_CASE("small random topologies give the same transfers specialized", "[random_topologies][slow]") {
  const std::uint64_t first = from_environment("GFSIM_FIRST_SEED", 1);
  std::size_t checked = 0;
  for (std::uint64_t seed = first; seed < first + from_environment("GFSIM_SEEDS", 4); ++seed) {
    CAPTURE(seed);
    const FrozenGraph graph = random_topologies(seed, 1);
    if (graph->blocks.size() <= 64) checked += check_against_prebuilt(graph, {specialized(graph)});
  }
  CHECK(checked > 0);
}

TEST_CASE("random topologies give the same transfers prebuilt, specialized and in RTL",
          "[random_topologies][slow]") {
  check_all_forms(chosen_topologies());
}

TEST_CASE("the RTL of random topologies is clean under lint", "[slow]") { check_lint(*chosen_topologies()); }

}  // namespace gfsim::test
