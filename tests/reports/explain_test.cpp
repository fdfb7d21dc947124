#include <set>

#include "reports/explain_report.h"
#include "reports/pipeline_events.h"
#include "tests/harness/files.h"
#include "tests/reports/small_traces.h"

namespace gfsim::test {
namespace {

Time cycles_of_kind(const Explanation& explanation, Cause::Kind kind) {
  Time sum = 0;
  for (const auto& [cause, cycles] : explanation.path.causes) sum += cause.kind == kind ? cycles : 0;
  return sum;
}

// On the path or off it, each timestamp must be the cycle in which its last condition was met.
std::size_t unexplained_stamps(const RecordedCore& core, const davinci::Config& config) {
  const PipelineEvents events(core, config);
  std::size_t count = 0;
  for (std::uint32_t i = 0; i < core.executed.size(); ++i) {
    for (std::size_t stage = 0; stage < davinci::stage_names.size(); ++stage) {
      const PipelineEvents::Event event{static_cast<PipelineEvents::Move>(stage), i};
      const bool takes_turns = event.move == PipelineEvents::Move::dispatch &&
                               config.lanes(pto::engine_of(core.executed[i].opcode)) > 1;
      const Time opens = events.gate_of(event).opens, stamp = core.executed[i].stamps[stage];
      count += opens == stamp || (takes_turns && opens < stamp) ? 0 : 1;
    }
  }
  return count;
}

Explanation check_explanation(const RecordedRun& run) {
  Explanation explanation = explain(run);
  Time covered = 0, sum = 0;
  for (const PathStep& step : explanation.path.steps)
    if (step.begin == covered && step.end > step.begin) covered = step.end;
  for (const CauseCycles& cause : explanation.path.causes)
    sum += std::min(cause.cycles, run.result.cycles + 1);
  CHECK(covered == run.result.cycles);
  CHECK(sum == run.result.cycles);
  CHECK(explanation.bounds.best() <= run.result.cycles);
  CHECK(unexplained_stamps(run.cores[explanation.path.core], run.result.config) == 0);
  return explanation;
}

// Each is run again from the records, as `gfsim run --set` would.
void check_what_ifs(const RecordedRun& run) {
  Explanation explanation;
  add_what_ifs(explanation, run, prebuilt);
  CHECK(explanation.what_ifs.size() >= 5);
  CHECK(std::ranges::is_sorted(explanation.what_ifs, {}, &WhatIf::cycles));
  for (const WhatIf& what_if : explanation.what_ifs) {
    const davinci::Config config = config_with(what_if.set, run.result.config);
    const auto horizon = static_cast<std::uint32_t>(config[davinci::Key::rob_entries]);
    CHECK_FALSE(config == run.result.config);
    CHECK(what_if.cycles ==
          davinci::run(config, davinci::decode(*run.trace, config.semantics(), horizon)).cycles);
  }
}

// With few tags to spare, in two blocks, and with some records held back.
RecordedRun hard_random_run(std::uint64_t seed) {
  const auto kernels = std::array{"random-dense", "random-mixed", "random-wild"};
  auto trace = std::make_shared<pto::Trace>(
      loaded(pto::generate_trace({.kernel = kernels[seed % 3], .records = 150, .blocks = 2, .seed = seed})));
  const auto held = std::make_shared<pto::Annotations>(pto::Annotations{.issue_time = seed * 20});
  trace->storage.push_back(held);
  davinci::Config config = random_config(seed).set(davinci::Key::semantics, seed / 3 % 2);
  std::uint64_t keys = 0;
  for (auto& [block, records] : trace->blocks) {
    records[seed % records.size()].annotations = held.get();
    pto::DataFlow flow(config.semantics(), 1);
    for (const pto::Record& record : records)
      keys = std::max<std::uint64_t>(keys, std::ranges::max(flow.next(record).write_keys));
  }
  if (seed % 5 < 2) config.set(davinci::Key::tile_tags, keys + 4);
  return record_run(config, trace);
}

}  // namespace

TEST_CASE("on random runs the causes add up, every timestamp has a cause, and no bound is too high") {
  std::set<Cause::Kind> seen;
  for (std::uint64_t seed = 0; seed < 90; ++seed) {
    CAPTURE(seed);
    for (const CauseCycles& cause : check_explanation(hard_random_run(seed)).path.causes)
      seen.insert(cause.cause.kind);
  }
  CHECK(seen.size() == static_cast<std::size_t>(Cause::Kind::pipeline) + 1);
}

TEST_CASE("on random runs each what-if equals the run that it names") {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    CAPTURE(seed);
    check_what_ifs(hard_random_run(seed));
  }
}

TEST_CASE("on every real case the causes, bounds and what-ifs hold", "[slow]") {
  REQUIRE_SHARED_DATA();
  for (const SharedCase& one : shared_cases()) {
    const auto trace = std::make_shared<pto::Trace>(pto::load_trace(one.trace));
    for (const unsigned semantics : {0, 1}) {
      CAPTURE(one.name, one.config_name, semantics);
      const RecordedRun run =
          record_run(davinci::Config::load(one.config).set(davinci::Key::semantics, semantics), trace);
      check_explanation(run);
      check_what_ifs(run);
    }
  }
}

TEST_CASE("the softmax is one chain of seven instructions") {
  const Explanation explanation = check_explanation(recorded(
      pto::generate_trace({}), config_with({"frontend_width.width=4", "model.price_policy=davincioo-v1"})));
  constexpr Time chain = 128 + 139 + 4 * 12 + 128;
  CHECK(cycles_of_kind(explanation, Cause::Kind::execution) == chain);
  CHECK(cycles_of_kind(explanation, Cause::Kind::pipeline) == 6 + 3);  // wakeups, and the last retirement
  CHECK(explanation.bounds.data_flow == chain);
  CHECK(explanation.bounds.engine == 256);
  CHECK(explanation.heaviest.at(0).name.opcode == pto::Opcode::TROWMAX);
  CHECK(explanation.verdict ==
        "dependency-bound: one chain of dependent instructions takes 98% of the run, and no schedule beats "
        "443 cycles");
}

TEST_CASE("independent loads wait for their engine, and a second one halves the run") {
  const RecordedRun run = recorded(repeated(tile_op("TLOAD", {1}, {2}, 100), 8));
  Explanation explanation = check_explanation(run);
  CHECK(explanation.verdict == "tma-bound: 99% busy, and no schedule beats 800 cycles");
  CHECK(explanation.path.causes.at(0).cause.name() == "waiting for engine: tma, busy with TLOAD");
  CHECK(cycles_of_kind(explanation, Cause::Kind::engine_wait) == 699);  // the second load arrives in cycle 1
  add_what_ifs(explanation, run, prebuilt);
  CHECK_THAT(explanation_text(explanation, run.result),
             has("404  -49.7%  another tma engine") && has(" --set tma.count=2\n"));
}

TEST_CASE("a full ROB, window or tag pool is the cause when it keeps an idle engine from its work") {
  const std::string pair = tile_op("TLOAD", {1}, {2}, 100) + tile_op("TADD", {}, {3}, 96);
  const auto expect = [](const std::string& trace, const std::string& setting, Cause::Kind kind,
                         const std::string& verdict) {
    const Explanation explanation = check_explanation(recorded(trace, config_with({setting})));
    CHECK(cycles_of_kind(explanation, kind) > explanation.cycles / 3);
    CHECK_THAT(explanation.verdict, has(verdict));
    CHECK(cycles_of_kind(check_explanation(recorded(trace)), kind) < explanation.cycles / 50);
  };
  expect(repeated(pair, 10), "rob.entries=1", Cause::Kind::rob_full, "ROB-bound");
  expect(repeated(pair, 10), "rename.tile_tags=3", Cause::Kind::tags_exhausted, "tag-bound");
  // The additions wait for a load and fill their lane, which blocks the dispatch of the next load.
  expect(repeated(tile_op("TLOAD", {1}, {2}, 200) + repeated(tile_op("TADD", {2}, {3}, 1), 20) +
                      tile_op("TMATMUL", {4, 4}, {5}, 40),
                  1),
         "issue_queue.entries=1", Cause::Kind::window_full, "window-bound");
}

TEST_CASE("a full ROB is not blamed for cycles in which the data was missing anyway") {
  const std::string trace =
      tile_op("TLOAD", {1}, {2}, 1000) + repeated(tile_op("TASSIGN"), 6) + tile_op("TEXP", {2}, {2}, 1000);
  const Explanation explanation = check_explanation(recorded(trace, config_with({"rob.entries=2"})));
  CHECK(cycles_of_kind(explanation, Cause::Kind::rob_full) < 30);
  CHECK(cycles_of_kind(explanation, Cause::Kind::execution) > 980);
}

TEST_CASE("one-cycle instructions are bound by the front end, and once that is wide by the completion bus") {
  const std::string trace = repeated(tile_op("TASSIGN"), 200);
  const davinci::Config narrow = config_with({"scalar.count=4"});
  CHECK(cycles_of_kind(check_explanation(recorded(trace, narrow)), Cause::Kind::front_end) == 199);
  const Explanation wide = check_explanation(recorded(trace, narrow.with("frontend_width.width=4")));
  CHECK(cycles_of_kind(wide, Cause::Kind::completion_bus) == 199);
  CHECK_THAT(wide.verdict, has("completion-bound"));
}

TEST_CASE("the path is that of the slowest core, with its issue times and source lines") {
  auto trace =
      std::make_shared<pto::Trace>(loaded(tile_op("TEXP") + repeated(tile_op("TLOAD", {1}, {2}, 50, 9), 2)));
  const pto::Annotations notes{.issue_time = 1000, .source_file = "a\x1b.cpp", .source_line = 12};
  for (pto::Record& record : trace->blocks.at(9)) record.annotations = &notes;
  const RecordedRun run = record_run({}, trace);
  const Explanation explanation = check_explanation(run);
  CHECK(explanation.path.block == 9);
  CHECK(cycles_of_kind(explanation, Cause::Kind::issue_time) == 1000);
  CHECK(explanation.bounds.data_flow == 1050);
  CHECK_THAT(explanation_text(explanation, run.result), has("arrival-bound") &&
                                                            has("TLOAD (block 9, sequence 1, a?.cpp:12)") &&
                                                            has("a?.cpp:12 (2 instructions)"));
}

TEST_CASE("a wider front end also widens the stages whose widths were given") {
  const std::vector<WhatIf> proposed =
      propose_what_ifs(recorded(tile_op("TEXP"), config_with({"frontend_width.rename_width=3"})));
  const auto wider = std::ranges::find(proposed, "twice the front-end width", &WhatIf::description);
  REQUIRE(wider != proposed.end());
  CHECK(wider->set == std::vector<std::string>{"frontend_width.width=2", "frontend_width.rename_width=6"});
}

TEST_CASE("the what-ifs that a long, saturated run leaves out could not have gained 1%", "[slow]") {
  const RecordedRun run =
      recorded(repeated(tile_op("TLOAD", {1}, {2}, 100) + tile_op("TADD", {2}, {3}, 10), 50'000));
  Explanation useful = explain(run), all = useful;
  add_what_ifs(useful, run, prebuilt);
  add_what_ifs(all, run, prebuilt, true);
  REQUIRE(useful.what_ifs.size() == 2);
  CHECK(useful.what_ifs_left_out == all.what_ifs.size() - 2);
  CHECK(all.what_ifs.at(2).cycles * 100 >= run.result.cycles * 99);
}

}  // namespace gfsim::test
