// The commands compare, explain and diff.
#include <nlohmann/json.hpp>

#include "tests/harness/catch.h"
#include "tests/harness/files.h"

namespace gfsim::test {
namespace {

void expect_refusal(const Scratch& scratch, const std::string& command, const std::string& cause) {
  CAPTURE(command);
  const Outcome outcome = scratch.shell(command);
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, has(cause));
}

}  // namespace

TEST_CASE("compare accepts a run's own timestamps, compressed, and exits 1 on another config's") {
  const Scratch scratch;
  REQUIRE(scratch.shell("gfsim run --trace softmax.pto --timestamps-out t.csv && gzip t.csv").status == 0);
  const std::string compare = "gfsim compare --trace softmax.pto --expected t.csv.gz";
  CHECK(scratch.shell(compare).status == 0);
  const Outcome other = scratch.shell(compare + " --config davinci4.toml --summary-out c.json");
  CHECK(other.status == 1);
  CHECK_THAT(other.out,
             has("cycle 0, stage alloc, block 0, sequence 1 (TLOAD") && has("alloc: model 0, expected 1"));
  CHECK(scratch.shell(compare + " --config davinci4.toml --json").out == scratch.read("c.json"));
  CHECK(nlohmann::json::parse(scratch.read("c.json")).at("first_divergence").at("sequence") == 1);
}

TEST_CASE("compare runs frozen against a dump, where early starts are counted and are no mismatch") {
  const Scratch scratch;
  REQUIRE(scratch
              .shell("gfsim trace gen random-wild > one && cat one one > t && "
                     "gfsim run --trace t --set model.semantics=frozen --dump-cycles > dump")
              .status == 0);
  const Outcome against_dump = scratch.shell("gfsim compare --trace t --reference - --json < dump");
  CHECK(against_dump.status == 0);
  CHECK(nlohmann::json::parse(against_dump.out).at("expected").at("early_starts") > 0);
  CHECK(scratch.shell("gfsim compare --trace t").status == 0);
  CHECK(scratch.shell("gfsim compare --trace t --set model.semantics=frozen").status == 1);
  expect_refusal(scratch, "head -n 100 dump | gfsim compare --trace t --reference -", "cut short");
  expect_refusal(scratch, "gfsim compare --trace t --reference dump --expected dump", "not both");
  expect_refusal(scratch, "gfsim compare --trace t --reference dump --summary-out dump", "dump");
}

TEST_CASE("explain opens with its verdict, and its summary is a run's with a path and what-ifs") {
  const Scratch scratch;
  const std::string inputs =
      " --config davinci4.toml --trace softmax.pto --set tma_cost.load_overhead_cycles=9";
  const Outcome outcome = scratch.shell("gfsim explain --summary-out e.json" + inputs);
  CHECK(outcome.out.starts_with("dependency-bound: "));
  const auto summary = nlohmann::json::parse(scratch.read("e.json"));
  const auto run = nlohmann::json::parse(scratch.shell("gfsim run --summary-out -" + inputs).out);
  for (const auto& member : run.items()) CHECK(summary.at(member.key()) == member.value());
  std::uint64_t sum = 0;
  for (const auto& cause : summary.at("critical_path")) sum += cause.at("cycles").get<std::uint64_t>();
  CHECK(sum == 1211 + 9);
  REQUIRE(summary.at("what_if").size() > 5);
  for (const auto& what_if : summary.at("what_if")) {
    std::string command = "gfsim run" + inputs;
    for (const auto& assignment : what_if.at("set")) command += " --set " + assignment.get<std::string>();
    CHECK_THAT(scratch.shell(command).out,
               has("simulated_cycles: " + what_if.at("simulated_cycles").dump() + "\n"));
  }
}

TEST_CASE("compare, explain and diff exit 3 on a deadlock, and name the key") {
  for (const std::string command : {"compare --set", "explain --set", "diff --set-after"}) {
    const Outcome outcome = Scratch().shell("gfsim " + command + " rename.tile_tags=1 --trace softmax.pto");
    CHECK(outcome.status == 3);
    CHECK_THAT(outcome.err, has("rename.tile_tags"));
  }
}

TEST_CASE("diff takes traces, configs or summaries, by option or by position") {
  const Scratch scratch;
  REQUIRE(scratch
              .shell("gfsim explain --trace softmax.pto --summary-out a.json && "
                     "gfsim explain --trace softmax.pto --config davinci4.toml --summary-out b.json && "
                     "gfsim trace gen softmax | tee a | head -n 14 > b")
              .status == 0);
  for (const std::string arguments :
       {"--trace softmax.pto --config davinci1.toml --config davinci4.toml",
        "--trace - davinci1.toml davinci4.toml < a", "a --set-after frontend_width.width=4", "a.json b.json",
        "--summary a.json --summary - < b.json", "a.json a davinci4.toml"}) {
    CAPTURE(arguments);
    const Outcome outcome = scratch.shell("gfsim diff " + arguments);
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.out,
               has("faster by 1 cycle ") && has("frontend_width.width 1 -> 4") && has("-1  front-end width"));
  }
  const auto json = nlohmann::json::parse(scratch.shell("gfsim diff a b --summary-out -").out);
  CHECK(json.at("added_cycles") == -129);
  CHECK(json.at("critical_changes").at(0).at("opcode") == "TSTORE");
  for (const std::string arguments :
       {"", "a", "a b a", "a.json b.json --set rob.entries=3", "davinci1.toml davinci4.toml"})
    expect_refusal(scratch, "gfsim diff " + arguments, "diff needs");
  expect_refusal(scratch, "gfsim diff a b.json", "only for the first run");
  expect_refusal(scratch, "gfsim diff a --trace b", "order is unclear");
  expect_refusal(scratch, "gfsim diff a.json b.json --summary-out b.json", "b.json");
}

TEST_CASE("a gate takes the config of its baseline, and fails on a difference that nobody asked for") {
  const Scratch scratch;
  REQUIRE(scratch
              .shell(R"(set -e
    gfsim trace gen gemm -o old.pto
    sed s/float16/float32/g old.pto > new.pto
    slow="--set tma_cost.load_overhead_cycles=3000"
    gfsim run --trace old.pto $slow --summary-out base.json
    gfsim run --trace new.pto --summary-out new.json
    gfsim graph -o core.json
    gfsim run --graph core.json --trace old.pto $slow --summary-out graph.json)")
              .status == 0);
  const auto [arguments, status, says] = GENERATE(table<std::string, int, std::string>(
      {{"base.json old.pto", 0, "no change"},
       {"base.json new.pto", 1, "REGRESSION"},
       {"base.json new.pto --set-after tma_cost.load_overhead_cycles=0", 0, "within the limit"},
       {"base.json new.pto davinci1.toml", 1, "tma_cost.load_overhead_cycles 3000 -> 0 (--allow"},
       {"base.json new.json", 1, "NOT COMPARABLE"},
       {"base.json new.json --allow tma_cost", 0, "within the limit"},
       {"graph.json old.pto core.json", 0, "no change"},
       {"graph.json graph.json", 0, "no change"},
       {"graph.json old.pto", 2, "name it with --graph"}}));
  const Outcome outcome = scratch.shell("gfsim diff --max-regression 2% " + arguments);
  CAPTURE(arguments);
  CHECK(outcome.status == status);
  CHECK_THAT(outcome.out + outcome.err, has(says));
}

TEST_CASE("a summary of release 0.1.0 gives its config, and sized-v1 opens as sized-v2") {
  const Scratch scratch;
  const std::string stored = (source_dir() / "tests/project/stored/0.1.0/summary.json").string();
  CHECK_THAT(scratch.shell("gfsim diff --max-regression 0% --trace softmax.pto --summary " + stored).out,
             has("452 -> 452") && has("within"));
  const Outcome sized = scratch.shell("sed s/davincioo-v1/sized-v1/ " + stored +
                                      " > old.json; gfsim diff old.json softmax.pto");
  CHECK(sized.status == 0);
  CHECK_THAT(sized.out, has("452 -> 1211"));
  CHECK_THAT(sized.err, has("is now \"sized-v2\""));
}

TEST_CASE("diff compares runs of a graph on tokens, and their summaries") {
  const Scratch scratch;
  const Outcome outcome =
      scratch.shell("set -e; cp " + (source_dir() / "tests/project/stored/0.1.0/graph.json").string() + R"( .
    for n in 10 20; do gfsim run --graph graph.json --random $n --summary-out $n.json > /dev/null; done
    gfsim diff 10.json 20.json
    gfsim diff 10.json --graph graph.json --random 10 --max-regression 0%)");
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.out, has("slower by") && has("no change"));
}

TEST_CASE("a diff whose second run deadlocks replaces its older files") {
  const Scratch scratch;
  CHECK(scratch
            .shell(
                "echo old | tee diff.html > diff.json; gfsim diff softmax.pto --set-after rename.tile_tags=1 "
                "--report-out diff.html --summary-out diff.json")
            .status == 3);
  CHECK_THAT(scratch.read("diff.html"), has("rename.tile_tags"));
  CHECK_THAT(scratch.read("diff.json"), has("the second run deadlocks"));
}

TEST_CASE("diff --max-regression exits with 1 just past the limit") {
  const Scratch scratch;
  const auto summary = [](const std::string& cycles) {
    return R"({"record_count":1,"opcode_counts":{"TADD":1},"simulated_cycles":)" + cycles + "}";
  };
  for (const std::string cycles : {"1000", "1020", "1021"}) scratch.write(cycles, summary(cycles));
  CHECK(scratch.shell("gfsim diff 1000 1020 --max-regression 2%").status == 0);
  CHECK(scratch.shell("gfsim diff 1000 1021 --max-regression 2%").status == 1);
  CHECK(scratch.shell("gfsim diff 1021 1000 --max-regression 0%").status == 0);
  CHECK(scratch.shell("gfsim diff 1000 1021").status == 0);
  expect_refusal(scratch, "gfsim diff 1000 1021 --max-regression ''", "regression limit");
  for (const auto& [contents, cause] : {std::pair{summary("-1"), "bad: simulated_cycles"},
                                        {summary("1,"), "not a whole JSON summary"},
                                        {summary("1,\"status\":\"deadlock\""), "did not finish"},
                                        {summary("1,\"format_version\":2"), "format_version"},
                                        {summary("1,\"critical_path\":[3]"), "missing"},
                                        {"[]", "simulated_cycles: missing"}}) {
    scratch.write("bad", contents);
    expect_refusal(scratch, "gfsim diff --summary 1000 --summary bad --max-regression 2%", cause);
  }
}

}  // namespace gfsim::test
