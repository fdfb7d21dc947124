#include "analysis/explain.h"

#include <set>

#include "tests/analysis/recorded.h"
#include "tests/harness/files.h"
#include "tests/topologies/random_config.h"
#include "traces/generate.h"

namespace gfsim::test {
namespace {

using analysis::add_what_ifs, analysis::Cause, analysis::Explanation, analysis::RecordedRun, analysis::WhatIf;

// Each is run again from the records, as `gfsim run --set` would.
void check_what_ifs(const RecordedRun& run) {
  Explanation explanation = analysis::explain(run);
  add_what_ifs(explanation, run, prebuilt);
  CHECK(explanation.what_ifs.size() >= 5);
  CHECK(std::ranges::is_sorted(explanation.what_ifs, {}, &WhatIf::cycles));
  for (const WhatIf& what_if : explanation.what_ifs) {
    Config config = run.config();
    for (const std::string& assignment : what_if.set) config.set(assignment);
    CHECK_FALSE(config == run.config());
    CHECK(what_if.cycles == gfsim::run(config, Workload::of_trace(run.workload.trace)).cycles);
  }
}

// With few tags to spare, in two blocks, and with some records held back.
RecordedRun hard_random_run(std::uint64_t seed) {
  const auto kernels = std::array{"random-dense", "random-mixed", "random-wild"};
  auto trace =
      trace_of(pto::generate_trace({.kernel = kernels[seed % 3], .records = 150, .blocks = 2, .seed = seed}));
  const auto held = std::make_shared<pto::Annotations>(pto::Annotations{.issue_time = seed * 20});
  trace->storage.push_back(held);
  Config config = random_sizes(seed);
  config.set("model.semantics", seed / 3 % 2);
  std::uint64_t keys = 0;
  for (auto& [block, records] : trace->blocks) {
    records[seed % records.size()].annotations = held.get();
    pto::DataFlow flow(static_cast<pto::Semantics>(config["model.semantics"]), 1);
    for (const pto::Record& record : records)
      keys = std::max<std::uint64_t>(keys, std::ranges::max(flow.next(record).write_keys));
  }
  if (seed % 5 < 2) config.set("rename.tile_tags", keys + 4);
  return analysis::record(config, Workload::of_trace(trace));
}

}  // namespace

TEST_CASE("on random runs the causes add up, and no bound is too high") {
  std::set<std::string> seen;
  for (std::uint64_t seed = 0; seed < 90; ++seed) {
    CAPTURE(seed);
    const RecordedRun run = hard_random_run(seed);
    checked_explanation(run);
    for (const auto& [cause, cycles] : run.path.causes)
      seen.insert(cause.name.substr(0, cause.name.find(':')));
  }
  CHECK(seen == std::set<std::string>{"ROB full", "completion bus", "execution", "front-end width",
                                      "issue_time in the trace", "lane imbalance", "pipeline latency",
                                      "tag pool empty", "waiting for engine", "window full"});
}

TEST_CASE("on random runs each what-if equals the run that it names") {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    CAPTURE(seed);
    check_what_ifs(hard_random_run(seed));
  }
}

TEST_CASE("on every real case the causes, bounds and what-ifs hold, and no verdict contradicts the bounds",
          "[slow]") {
  REQUIRE_SHARED_DATA();
  for (const SharedCase& one : shared_cases()) {
    const Workload workload = Workload::of_trace(std::make_shared<pto::Trace>(pto::load_trace(one.trace)));
    for (const unsigned semantics : {0, 1}) {
      CAPTURE(one.name, one.config_name, semantics);
      const RecordedRun run = analysis::record(
          Config::load(one.config, {&davinci::model(), 1}).set("model.semantics", semantics), workload);
      const Explanation explanation = checked_explanation(run);
      CHECK((explanation.verdict.starts_with("limited by") ||
             explanation.bounds.best() * 4 >= explanation.cycles * 3));
      if (semantics == 0) check_what_ifs(run);
    }
  }
}

TEST_CASE("the softmax is one chain of seven instructions") {
  const RecordedRun run =
      record_core(pto::generate_trace({}), {"frontend_width.width=4", "model.price_policy=davincioo-v1"});
  const Explanation explanation = checked_explanation(run);
  constexpr Time chain = 128 + 139 + 4 * 12 + 128;
  CHECK(cycles_of(run, "execution") == chain);
  CHECK(cycles_of(run, "pipeline latency") == 6 + 3);  // wakeups, and the last retirement
  CHECK(explanation.bounds.data_flow == chain);
  CHECK(explanation.bounds.engine == 256);
  CHECK(explanation.heaviest.at(0).name.what == "TROWMAX");
  CHECK(explanation.verdict ==
        "dependency-bound: one chain of dependent instructions takes 98.0% of the run, and no schedule beats "
        "443 cycles");
}

TEST_CASE("independent loads wait for their engine, and a second one halves the run") {
  const RecordedRun run = record_core(repeated(tile_op("TLOAD", {1}, {2}, 100), 8));
  Explanation explanation = checked_explanation(run);
  CHECK(explanation.verdict == "tma-bound: 99.6% busy, and no schedule beats 800 cycles");
  CHECK(run.path.causes.at(0).cause.name == "waiting for engine: tma, busy with TLOAD");
  CHECK(cycles_of(run, "waiting for engine") == 699);  // the second load arrives in cycle 1
  REQUIRE(explanation.heaviest_shapes.size() == 1);
  CHECK(explanation.heaviest_shapes[0].name == "TLOAD float32[100x128] into float32[100x128]");
  CHECK(explanation.heaviest_shapes[0].tokens == 8);
  add_what_ifs(explanation, run, prebuilt);
  const auto another = std::ranges::find(explanation.what_ifs, "another tma engine", &WhatIf::description);
  REQUIRE(another != explanation.what_ifs.end());
  CHECK(another->cycles == 404);
  CHECK(another->set == std::vector<std::string>{"tma.count=2"});
  CHECK(explanation.kernel_what_ifs.at(0).cycles == 8 + 3);  // one a cycle, and the last retirement
}

TEST_CASE("work that waits for its lane beside an idle one is lane imbalance") {
  // Turns give all the long additions to one lane.
  const RecordedRun run =
      record_core(repeated(tile_op("TADD", {}, {2}, 96) + tile_op("TADD", {}, {3}, 1), 8), {"vec.count=2"});
  CHECK(cycles_of(run, "lane imbalance: vec") > run.result.cycles * 3 / 4);
  CHECK_THAT(checked_explanation(run).verdict, has("limited by lane imbalance"));
}

TEST_CASE("a full ROB, window or tag pool is the cause when it keeps an idle engine from its work") {
  const std::string pair = tile_op("TLOAD", {1}, {2}, 100) + tile_op("TADD", {}, {3}, 96);
  const auto expect = [](const std::string& trace, const std::string& setting, const std::string& cause) {
    CAPTURE(cause);
    const RecordedRun run = record_core(trace, {setting}), roomy = record_core(trace);
    CHECK(cycles_of(run, cause) > run.result.cycles / 3);
    CHECK_THAT(checked_explanation(run).verdict, has(cause));
    CHECK(cycles_of(roomy, cause) < run.result.cycles / 50);
  };
  expect(repeated(pair, 10), "rob.entries=1", "ROB full");
  expect(repeated(pair, 10), "rename.tile_tags=3", "tag pool empty");
  // The additions wait for a load and fill their lane, which blocks the dispatch of the product.
  expect(tile_op("TLOAD", {1}, {2}, 200) + repeated(tile_op("TADD", {2}, {3}, 1), 20) +
             tile_op("TMATMUL", {4, 4}, {5}, 40),
         "issue_queue.entries=1", "window full: vec");
}

TEST_CASE("a full ROB is not blamed for cycles in which the data was missing anyway") {
  const RecordedRun run = record_core(
      tile_op("TLOAD", {1}, {2}, 1000) + repeated(tile_op("TASSIGN"), 6) + tile_op("TEXP", {2}, {2}, 1000),
      {"rob.entries=2"});
  CHECK(cycles_of(run, "ROB full") < 30);
  CHECK(cycles_of(run, "execution: tma") > 980);
}

TEST_CASE("one-cycle instructions are bound by the front end, and once that is wide by the completion bus") {
  const std::string trace = repeated(tile_op("TASSIGN"), 200);
  CHECK(cycles_of(record_core(trace, {"scalar.count=4"}), "front-end width") == 199);
  const RecordedRun wide = record_core(trace, {"scalar.count=4", "frontend_width.width=4"});
  CHECK(cycles_of(wide, "completion bus") == 199);
  CHECK_THAT(checked_explanation(wide).verdict, has("completion bus"));
}

TEST_CASE("the narrowest width of the front end bounds a run") {
  for (const char* narrow : {"fetch", "rob_alloc", "rob_issue", "rename", "dispatch"}) {
    const std::string key = std::string("frontend_width.") + narrow + "_width=2";
    CAPTURE(key);
    CHECK(checked_explanation(record_core(repeated(tile_op("TASSIGN"), 200), {"frontend_width.width=8", key}))
              .bounds.front_end == 100);
  }
}

TEST_CASE("the path is that of the slowest core, with its issue times and source lines") {
  const auto trace = trace_of(tile_op("TEXP") + repeated(tile_op("TLOAD", {1}, {2}, 50, 9), 2));
  const pto::Annotations notes{.issue_time = 1000, .source_file = "a.cpp", .source_line = 12};
  for (pto::Record& record : trace->blocks.at(9)) record.annotations = &notes;
  const RecordedRun run = analysis::record(Config(davinci::model()), Workload::of_trace(trace));
  const Explanation explanation = checked_explanation(run);
  CHECK(run.cores.at(run.path.core).block == 9);
  CHECK(cycles_of(run, "issue_time") == 1000);
  CHECK(explanation.bounds.data_flow == 1050);
  CHECK_THAT(explanation.verdict, has("issue_time in the trace"));
  REQUIRE(explanation.heaviest_lines.size() == 1);
  CHECK(explanation.heaviest_lines[0].name == "a.cpp:12");
  CHECK(explanation.heaviest_lines[0].tokens == 2);
}

TEST_CASE("a wider front end also widens the stages whose widths were given") {
  const RecordedRun run = record_core(tile_op("TEXP"), {"frontend_width.rename_width=3"});
  Explanation explanation = analysis::explain(run);
  add_what_ifs(explanation, run, prebuilt);
  const auto wider =
      std::ranges::find(explanation.what_ifs, "twice the front-end width", &WhatIf::description);
  REQUIRE(wider != explanation.what_ifs.end());
  CHECK(wider->set == std::vector<std::string>{"frontend_width.width=2", "frontend_width.rename_width=6"});
}

TEST_CASE("the what-ifs that a long, saturated run leaves out could not have gained 1%", "[slow]") {
  const RecordedRun run =
      record_core(repeated(tile_op("TLOAD", {1}, {2}, 100) + tile_op("TADD", {2}, {3}, 10), 50'000));
  Explanation useful = checked_explanation(run), all = useful;
  add_what_ifs(useful, run, prebuilt);
  add_what_ifs(all, run, prebuilt, true);
  REQUIRE(useful.what_ifs.size() == 2);
  CHECK(useful.what_ifs_left_out == all.what_ifs.size() - 2);
  CHECK(all.what_ifs.at(2).cycles * 100 >= run.result.cycles * 99);
}

}  // namespace gfsim::test
