#include "tests/blocks/items.h"

namespace gfsim::test {
namespace {

System issue_bench(std::uint64_t entries, const std::string& reuse = "never") {
  const System system("bench");
  const auto out =
      issue<Item>(system, {timed_source(system, "in")}, {timed_source(system, "wake")},
                  {.entries = entries, .needs = &Item::reads, .provides = &Item::writes, .reuse = reuse});
  sink(system, out[0].named("out"));
  return system;
}

}  // namespace

TEST_CASE("the oldest ready token issues first, in the cycle of its last wakeup") {
  Bench bench(issue_bench(4));
  bench.feed(
      "in",
      {{{"id", 1}, {"reads", {5, 6}}}, {{"id", 2}, {"reads", 6}}, {{"id", 3}}, {{"id", 4}, {"reads", 5}}});
  bench.feed("wake", {{{"writes", 5}, {"at", 10}}, {{"writes", 6}, {"at", 20}}}).run();
  CHECK(bench.values("out", "id") == Words{3, 4, 1, 2});
  CHECK(bench.times("out") == Times{2, 10, 20, 21});
}

TEST_CASE("a full window keeps a ready token out") {
  Bench bench(issue_bench(1));
  bench.feed("in", {{{"id", 1}, {"reads", 5}}, {{"id", 2}}})
      .feed("wake", {{{"writes", 5}, {"at", 10}}})
      .run();
  CHECK(bench.values("out", "id") == Words{1, 2});
  CHECK(bench.times("out") == Times{10, 11});
}

TEST_CASE("the next generation of a tag is not ready because the last one was") {
  Bench bench(issue_bench(4, "generation"));
  bench.feed("in", {{{"reads", 5}, {"at", 3}}, {{"reads", 32 + 5}, {"at", 4}}, {{"reads", 5}, {"at", 11}}});
  bench.feed("wake", {{{"writes", 5}}, {{"writes", 32 + 5}, {"at", 10}}, {{"writes", 5}, {"at", 20}}}).run();
  CHECK(bench.times("out") == Times{3, 10, 20});
}

TEST_CASE("a tag that is cleared on admission looks ready until its new provider arrives") {
  Bench bench(issue_bench(4, "cleared_on_admission"));
  bench.feed("in", {{{"reads", 5}, {"at", 3}}, {{"writes", 5}}, {{"reads", 5}}});
  bench.feed("wake", {{{"writes", 5}}, {{"writes", 5}, {"at", 10}}}).run();
  CHECK(bench.times("out") == Times{3, 4, 10});
}

TEST_CASE("a need that is never met is a deadlock") {
  Bench bench(issue_bench(4));
  CHECK(bench.feed("in", "reads", {5}).run() == Status::deadlocked);
}

}  // namespace gfsim::test
