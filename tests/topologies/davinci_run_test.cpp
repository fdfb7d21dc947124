#include "tests/topologies/runs.h"
#include "tests/traces/trace_text.h"

namespace gfsim::test {

TEST_CASE("each block is a core of its own, however the file interleaves them") {
  pto::Recipe recipe{.kernel = "random-mixed", .records = 4000, .blocks = 3};
  const Config config = random_config(1);
  const TimedRun joined = timed_run(config, pto::generate_trace(recipe));
  recipe.interleave = true;
  const std::string interleaved = pto::generate_trace(recipe);
  const TimedRun taking_turns = timed_run(config, interleaved);
  REQUIRE(joined.result.cores.size() == 3);
  CHECK(joined.result.cores == taking_turns.result.cores);
  CHECK(joined.timeline.cores == taking_turns.timeline.cores);
  Time slowest = 0;
  for (const auto& [block, executed] : joined.timeline.cores) {
    CHECK(executed.front().stamps[stage::alloc] == 0);
    slowest = std::max(slowest, executed.back().stamps[stage::retire] + 1);
  }
  CHECK(joined.result.cycles == slowest);

  CHECK(gfsim::run(config, workload_of(interleaved), {.meter_everything = true}).cores ==
        joined.result.cores);
}

TEST_CASE("a fault retires in order as an exception, and changes no timing") {
  const std::string softmax = pto::generate_trace({});
  const TimedRun clean = timed_run(default_davinci(), softmax);
  const TimedRun faulty =
      timed_run(default_davinci(), swapped(softmax, R"("opcode":"TEXP")", R"("opcode":"TEXP","fault":true)"));
  CHECK(faulty.timeline.cores == clean.timeline.cores);
  CHECK(clean.result.cores[0].exceptions.empty());
  const Time retired = clean.timeline.cores.at(0)[8].stamps[stage::retire];
  REQUIRE(faulty.result.cores[0].exception_count == 1);
  const InstructionEvent& raised = faulty.result.cores[0].exceptions.at(0);
  CHECK(std::tuple(raised.sequence, raised.opcode, raised.cycle) ==
        std::tuple(8, pto::Opcode::TEXP, retired));
}

TEST_CASE("too few tags are a deadlock that names the key, with the statistics so far") {
  const auto config = default_davinci().with("rename.tile_tags=2").set("rob.entries", GENERATE(1, 64));
  const TimedRun run = timed_run(config, pto::generate_trace({.records = 500}));
  REQUIRE(run.result.deadlocked());
  const CoreResult* core = &run.result.cores.at(0);
  CHECK(core->deadlock->raise == "rename.tile_tags");
  CHECK(core->records == 500);
  CHECK(core->retired == 6);
  CHECK(run.result.occupancy_of("tags").peak == 2);
}

TEST_CASE("a document's issue times and dependencies hold under either semantics") {
  const auto config = default_davinci().set("model.semantics", GENERATE(0, 1));
  const auto record = [](int id, const std::string& opcode, const std::string& more) {
    return R"({"sequence_id":)" + std::to_string(id) + R"(,"opcode":")" + opcode + R"(","operands":[],)" +
           more +
           R"(,"attributes":{"davincioo":{"block_idx":0,"input_tiles":[],"scalar_inputs":[],"output_tiles":[],"operand_roles":[]}}})";
  };
  const TimedRun run = timed_run(
      config, R"({"schema":"pto-trace","version":"0.2","contract_epoch":"0.2","metadata":{},"records":[)" +
                  record(0, "TEXP", R"("dependencies":[],"issue_time":1000)") + "," +
                  record(1, "TSYNC", R"("dependencies":[0])") + "]}");
  CHECK(run.timeline.cores.at(0)[0].stamps[stage::alloc] == 1000);
  CHECK(run.timeline.cores.at(0)[1].stamps[stage::start] == 1000 + 12 + 1);
}

}  // namespace gfsim::test
