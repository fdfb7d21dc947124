#include "tests/oracle/topologies/forms.h"

#include <random>
#include <utility>

#include "backends/jit.h"
#include "backends/rtl/backend.h"
#include "backends/rtl/emit.h"
#include "sim/occupancy.h"
#include "tests/harness/catch.h"
#include "tests/harness/files.h"

namespace gfsim::test {
namespace {

// Empty if the two runs made the same transfers.
std::string first_different_transfer(Bench& expected, Bench& actual) {
  Time first = never;
  std::string where;
  for (std::size_t i = 0; i < expected.transcript().size(); ++i) {
    const auto &wanted = expected.transcript()[i], &got = actual.transcript()[i];
    const auto [a, b] = std::ranges::mismatch(wanted, got);
    const Time time = std::min(a == wanted.end() ? never : a->time, b == got.end() ? never : b->time);
    if (time > first || time == never) continue;
    if (std::exchange(first, time) != time) where = "at tick " + std::to_string(time) + ":";
    where += (i % 2 == 0 ? " a push on " : " a pop from ") + expected.machine().graph().queues[i / 2].name;
  }
  return where;
}

void check_same_run(Bench& expected, Bench& actual) {
  const Machine &model = expected.machine(), &other = actual.machine();
  REQUIRE(first_different_transfer(expected, actual) == "");
  const Time end = model.active_until();
  const std::vector<Occupancy> wanted = gauge_means(model, end), got = gauge_means(other, end);
  std::string unequal;
  for (std::size_t i = 0; i < wanted.size(); ++i) unequal += wanted[i] == got[i] ? "" : wanted[i].name + " ";
  for (std::size_t i = 0; i < model.graph().blocks.size(); ++i) {
    unequal += model.contents(i) == other.contents(i) ? "" : model.graph().blocks[i].path + " ";
  }
  CHECK(unequal == "");
}

}  // namespace

void feed_randomly(Bench& bench, std::uint64_t seed, std::size_t count) {
  std::mt19937_64 random(seed);
  const Graph& graph = bench.machine().graph();
  for (const std::size_t source : graph.blocks_with(Role::source)) {
    const Layout& layout = BlockView(graph, graph.blocks[source]).layout("out");
    for (Word n = 1, at = 0; n <= count; ++n) {
      Word* token = bench.machine().feed(source).append();
      for (const NamedField& field : layout.fields()) {
        for (std::size_t i = 0; i < field.count; ++i) field.set(token, random(), i);
        if (field.name == "at") field.set(token, at += random() % 4 == 0 ? random() % 16 : 0);
        if (field.name == "cycles") field.set(token, random() % 256);
        if (field.name == "held" && n == count) field.set(token, 0);
      }
    }
  }
}

std::size_t check_against_prebuilt(const FrozenGraph& graph, const std::vector<Backend>& others,
                                   std::size_t tokens) {
  std::size_t transfers = 0;
  for (const bool back_pressure : {false, true}) {
    const auto run = [&](Bench& bench) {
      feed_randomly(bench, back_pressure ? 1 : 2, tokens);
      return back_pressure ? bench.run_with_back_pressure(3) : bench.run();
    };
    Bench expected(graph);
    const Status status = run(expected);
    for (const Backend& backend : others) {
      CAPTURE(backend.info.name, back_pressure);
      Bench actual(graph, [&](const FrozenGraph&) { return backend; });
      const Status actual_status = run(actual);
      check_same_run(expected, actual);
      CHECK(actual_status == status);
    }
    for (const std::vector<Seen>& seen : expected.transcript()) transfers += seen.size();
  }
  return transfers;
}

void check_lint(const Graph& graph) {
  const Scratch scratch;
  rtl::emit(graph, rtl::generate(graph), scratch.path());
  const Outcome lint = scratch.shell("verilator --lint-only -Wall -f files.f");
  CHECK(lint.err == "");
  CHECK(lint.status == 0);
}

std::size_t check_all_forms(const FrozenGraph& graph, std::size_t tokens) {
  return check_against_prebuilt(
      graph, {every_epoch(graph), specialized(graph), rtl::backend(graph, {.optimized = false})}, tokens);
}

}  // namespace gfsim::test
