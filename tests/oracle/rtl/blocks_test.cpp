#include <deque>

#include "backends/rtl/backend.h"
#include "backends/rtl/emit.h"
#include "oracle/lockstep.h"
#include "sim/deadlock.h"
#include "tests/harness/catch.h"
#include "tests/harness/files.h"
#include "tests/oracle/rtl/parts.h"

namespace gfsim::test {
namespace {

const rtl::Options quick_build{.optimized = false};

// Any difference between the two sides is thrown.
void stimulate_in_lockstep(const std::string& kind) {
  const PartsGraph all;
  Bench bench(all.graph, oracle::lockstep(quick_build));
  std::vector<Part> parts;
  std::deque<Stimulus> stimuli;
  for (const Part& part : all.parts) {
    if (part.kind == kind) stimuli.emplace_back(bench, parts.emplace_back(part).scope, stimuli.size());
  }
  REQUIRE(parts.size() >= 2);
  for (Time now = 0; now < 2500; ++now) {
    for (std::size_t i = 0; i < parts.size(); ++i) {
      stimuli[i].begin_tick(now);
      parts[i].stimulate(stimuli[i]);
    }
    bench.run(now + 1);
  }
  bench.run();
  for (std::size_t i = 0; i < parts.size(); ++i) {
    CAPTURE(parts[i].scope);
    CHECK(stimuli[i].least_taken() >= 20);
  }
}

std::string where_refused(const std::string& source, const std::vector<Values>& tokens,
                          const BackendChoice& backend) {
  Bench bench(PartsGraph().graph, backend);
  try {
    bench.feed(source, tokens).run();
  } catch (const BadToken& refusal) {
    return refusal.block + " at " + std::to_string(refusal.time);
  }
  return "none";
}

}  // namespace

TEST_CASE("each block's RTL keeps step with the model under random stimulus and back-pressure", "[slow]") {
  for (const char* kind : {"queue", "source", "fork", "route", "engine", "reorder", "rename", "issue",
                           "schedule", "credit", "table", "memory"}) {
    DYNAMIC_SECTION(kind) { stimulate_in_lockstep(kind); }
  }
}

TEST_CASE("the RTL refuses a bad token in the same block and cycle as the model", "[slow]") {
  const auto check = [](const std::string& source, const std::vector<Values>& tokens,
                        const std::string& where) {
    for (const BackendChoice& backend : {rtl::choice(quick_build), oracle::lockstep(quick_build)})
      CHECK(where_refused(source, tokens, backend) == where);
  };
  check("route1.in", {{{"kind", 2}}, {{"kind", 3}}}, "route1.route at 1");
  check("reorder1.done", {{{"ticket", 0}}}, "reorder1.reorder at 0");
  check("rename1.in", {{{"reads", {7, 8}}}}, "rename1.rename at 1");
  check("rename1.in", {{{"writes", {9}}}}, "rename1.rename at 1");
  check("rename1.in", {{{"reads", {0, 8}}}}, "none");
  check("rename2.released", {{{"count", 1}}}, "rename2.rename at 0");
}

TEST_CASE("the RTL knows by itself whether it is waiting, finished or deadlocked", "[slow]") {
  const FrozenGraph graph = PartsGraph().graph;
  Bench waiting(graph, rtl::choice(quick_build));
  CHECK(waiting.machine().run() == Status::needs_input);
  CHECK(waiting.feed("source0.in", {{{"at", 300}}}).run(200) == Status::paused);
  CHECK(waiting.run() == Status::finished);
  CHECK(waiting.machine().active_until() == 302);
  CHECK(waiting.machine().next_event() == never);

  Bench model(graph), hardware(graph, rtl::choice(quick_build));
  for (Bench* bench : {&model, &hardware})
    CHECK(bench->feed("reorder1.in", "id", {1, 2, 3, 4, 5, 6, 7}).run() == Status::deadlocked);
  CHECK(diagnose(hardware.machine()) == diagnose(model.machine()));
}

TEST_CASE("a run of RTL is given up after the patience that it was granted", "[slow]") {
  Bench bench(PartsGraph().graph, rtl::choice({.optimized = false, .patience = 100}));
  CHECK_THROWS_WITH(bench.feed("source0.in", {{{"at", 300}}}).run(),
                    has("busy with no transfer for 100 cycles"));
}

TEST_CASE("the RTL of odd sizes and absent ports is clean under Verilator's lint", "[slow]") {
  const FrozenGraph graph = PartsGraph().graph;
  const Scratch folder;
  rtl::emit(*graph, rtl::generate(*graph), folder.path());
  const Outcome lint = folder.shell("verilator --lint-only -Wall -f files.f");
  CAPTURE(lint.err);
  CHECK(lint.status == 0);
}

}  // namespace gfsim::test
