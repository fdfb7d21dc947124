#include "backends/graph/graph_model.h"
#include "blocks/catalog.h"
#include "tests/analysis/recorded.h"
#include "traces/generate.h"

namespace gfsim::test {
namespace {

struct Job : Payload {
  Job() : Payload("Job") {}
  NamedField cycles = add("cycles", 8);
};

analysis::RecordedRun record_jobs(const std::function<void(const System&, const Stream<Job>&)>& machine,
                                  Word jobs, Word cycles) {
  const System system("jobs");
  machine(system, source<Job>(system, {.name = "in"}));
  return analysis::record(
      Config(graph_model(system.freeze())),
      Workload::of_tokens({.count = jobs, .ranges = {"cycles=" + std::to_string(cycles)}}));
}

}  // namespace

TEST_CASE("a streamed run records what a run of the kept trace does") {
  const std::string trace =
      pto::generate_trace({.kernel = "random-mixed", .records = 3000, .blocks = 3, .seed = 5});
  const analysis::RecordedRun streamed = record_core(trace, {"vec.count=2"});
  const analysis::RecordedRun again =
      analysis::record(streamed.config(), Workload::of_trace(trace_of(trace)));
  CHECK(streamed.result.cores == again.result.cores);
  REQUIRE(streamed.cores.size() == 3);
  for (std::size_t core = 0; core < 3; ++core) {
    CHECK(streamed.cores[core].executed == again.cores[core].executed);
    CHECK(streamed.cores[core].prices == again.cores[core].prices);
    CHECK(streamed.cores[core].waited_for == again.cores[core].waited_for);
  }
  CHECK(streamed.path.steps.size() == again.path.steps.size());
  checked_explanation(streamed);
}

TEST_CASE("a record names the producer that an instruction waited for last") {
  const analysis::RecordedRun run = record_core(
      tile_op("TLOAD", {1}, {2}, 10) + tile_op("TLOAD", {1}, {3}, 50) + tile_op("TADD", {3, 2}, {4}, 10));
  CHECK(run.cores.at(0).waited_for ==
        std::vector<std::uint32_t>{analysis::no_position, analysis::no_position, 1});
  CHECK(run.cores.at(0).prices == std::vector<Time>{10, 50, 10 + 4});
}

TEST_CASE("tokens keep their identity through any blocks, and have timestamps") {
  const analysis::RecordedRun run = record_jobs(
      [](const System& system, const Stream<Job>& jobs) {
        const auto copies = fork(system, jobs);
        const auto done = engine(system, Streams<Job>{copies[0]}, {.price = jobs[&Job::cycles]});
        sink(system, join(system, done, pipeline(system, copies[1], {.stages = 3})));
      },
      5, 10);
  const std::vector<Executed>& tokens = run.cores.at(0).executed;
  REQUIRE(tokens.size() == 5);
  for (Time i = 0; i < 5; ++i) {
    // One cycle in each queue: to the fork, to the engine, to the join and to the sink.
    CHECK(tokens[i].stamps[1] == 2 + 10 * i);
    CHECK(tokens[i].stamps[2] == 12 + 10 * i);
    CHECK(tokens[i].stamps[3] == 14 + 10 * i);
  }
  CHECK_THAT(checked_explanation(run).verdict, has("engine-bound"));
}

TEST_CASE("credits that run out are the cause, and doubling them is the best change") {
  const analysis::RecordedRun run = record_jobs(
      [](const System& system, const Stream<Job>& jobs) {
        const auto back = feedback<Job>(system);
        const auto copies =
            fork(system, pipeline(system, credit(system, jobs, back, {.credits = 2}), {.stages = 20}));
        back.connect(copies[0]);
        sink(system, copies[1]);
      },
      100, 0);
  analysis::Explanation explanation = checked_explanation(run);
  CHECK(run.path.causes.at(0).cause.name == "full: credit.spent");
  CHECK(run.path.causes.at(0).cycles > run.result.cycles * 3 / 4);
  add_what_ifs(explanation, run, prebuilt);
  CHECK(explanation.what_ifs.at(0).set == std::vector<std::string>{"credit.credits=4"});
  CHECK(explanation.what_ifs.at(0).cycles < run.result.cycles * 11 / 20);
}

TEST_CASE("a path is whole after its events have been tidied many times") {
  const analysis::RecordedRun run =
      record_core(repeated(tile_op("TLOAD", {1}, {2}, 9) + tile_op("TADD", {2}, {3}, 1), 8000));
  checked_explanation(run);
  CHECK(cycles_of(run, "waiting for engine: tma") + cycles_of(run, "execution: tma") == 8000 * 9);
}

}  // namespace gfsim::test
