#include <nlohmann/json.hpp>

#include "tests/harness/catch.h"
#include "tests/harness/files.h"

namespace gfsim::test {

TEST_CASE("a sweep's rows have the cycles of gfsim run, with no compiler") {
  const Scratch scratch;
  const Outcome swept = scratch.shell(
      "CXX=/nonexistent gfsim sweep --config davinci4.toml --trace softmax.pto --vary rob.entries=2,64 "
      "--vary frontend_width.width=1,4 --csv-out -");
  REQUIRE(swept.status == 0);
  CHECK_THAT(swept.err, has("Fastest: --set rob.entries=64 --set frontend_width.width=4"));
  const std::vector<std::string> lines = split(swept.out, '\n');
  REQUIRE(lines.size() == 5);
  for (std::size_t row = 1; row < lines.size(); ++row) {
    const std::vector<std::string> cells = split(lines[row], ',');
    CHECK_THAT(scratch
                   .shell("gfsim run --config davinci4.toml --trace " + cells[0] +
                          " --set rob.entries=" + cells[1] + " --set frontend_width.width=" + cells[2])
                   .out,
               has("simulated_cycles: " + cells[3] + "\n"));
  }
}

TEST_CASE("a sweep's file equals its command line, and its paths start from its own folder") {
  const Scratch scratch;
  scratch.write("study/core.toml", "[tma]\ncount = 2\n");
  scratch.write("study/plan.toml", R"(config = "core.toml"
traces = ["softmax.pto"]
sample = 5
seed = 9
within = "3%"
set = {issue_queue.entries = 4}
[vary]
vec.count = [1, 2]
"rob.entries" = "2..16:x2"
[costs]
vec.count = 4
rob.entries = 0.5
)");
  const Outcome filed = scratch.shell("gfsim sweep study/plan.toml --csv-out filed.csv");
  const Outcome typed = scratch.shell(
      "gfsim sweep --config study/core.toml --trace softmax.pto --sample 5 --seed 9 --within 3% --cost "
      "vec.count=4 "
      "--cost rob.entries=0.5 --set issue_queue.entries=4 --vary vec.count=1,2 --vary rob.entries=2,4,8,16 "
      "--csv-out typed.csv");
  CHECK_THAT(filed.out, has("Cheapest within 3%"));
  CHECK(filed.out == typed.out);
  CHECK(scratch.read("filed.csv") == scratch.read("typed.csv"));
  CHECK_THAT(scratch.shell("gfsim sweep study/plan.toml --vary rob.entries=7").out,
             has("2 points on 1 trace"));
  CHECK_THAT(scratch.shell("gfsim sweep study/plan.toml --set vec.count=3").out, has("4 points on 1 trace"));
  scratch.write("typo.toml", "\nsampel = 3\n");
  CHECK_THAT(scratch.shell("gfsim sweep typo.toml").err,
             has("typo.toml:2: unknown key 'sampel'; did you mean 'sample'"));
}

TEST_CASE("a shell's pattern may name a sweep's traces") {
  const Outcome outcome = Scratch().shell(
      "for name in a b c; do gfsim trace gen softmax -o $name.pto; done; gfsim sweep --trace *.pto --vary "
      "vec.count=1,2");
  CHECK_THAT(outcome.out, has("2 points on 3 traces: 6 rows ok"));
}

TEST_CASE("a killed sweep resumes, and leaves only the file of a plain one", "[slow]") {
  const Scratch scratch;
  const Outcome outcome = scratch.shell(R"sh(set -e
    gfsim trace gen random-dense --records 20000 -o dense.pto
    sweep="gfsim sweep --trace dense.pto --vary rob.entries=1..100 --jobs 1 --csv-out"
    $sweep resumed.csv &
    until [ "$(cat resumed.csv.resume | wc -l)" -gt 3 ] || [ -e resumed.csv ]; do sleep 0.01; done
    kill -KILL $!
    wait
    test ! -e resumed.csv
    $sweep resumed.csv
    $sweep plain.csv
    test ! -e resumed.csv.resume)sh");
  REQUIRE(outcome.status == 0);
  CHECK_THAT(outcome.err, has("resuming with"));
  CHECK(scratch.read("resumed.csv") == scratch.read("plain.csv"));
}

TEST_CASE("merged shards give a plain sweep's CSV, summary and page") {
  const Scratch scratch;
  const Outcome outcome = scratch.shell(R"(set -e
    sweep="gfsim sweep --trace softmax.pto --set tma.count=2 --vary rob.entries=1..9 --vary vec.count=1,2 --sample 7"
    judge="--cost rob.entries=1 --cost tma.count=100 --within 5%"
    for i in 0 1 2; do $sweep --shard $i/3 --csv-out $i.part; done
    gfsim sweep merge *.part $judge --csv-out merged.csv --summary-out merged.json --report-out merged.html
    $sweep $judge --csv-out plain.csv --summary-out plain.json --report-out plain.html
    for kind in csv json html; do cmp merged.$kind plain.$kind; done)");
  CHECK(outcome.status == 0);
  CHECK_THAT(scratch.read("merged.json"), has("\"cost\": 20"));
}

TEST_CASE("the shards of release 0.1.0 merge into its CSV") {
  const std::string stored = (source_dir() / "tests/project/stored/0.1.0/sweep").string();
  const Outcome outcome =
      Scratch().shell("gfsim sweep merge " + stored + "-shard-*.csv --cost rob.entries=1 --csv-out -");
  CHECK(outcome.out == read_file(stored + ".csv"));
  CHECK_THAT(outcome.err, has("release 0.1.0 simulated these rows"));
}

TEST_CASE("two sweeps of the same points run side by side, and pruning removes what a killed one left",
          "[slow]") {
  const Outcome outcome = Scratch().shell(R"sh(set -e
    export GFSIM_CACHE_DIR=$PWD/cache
    gfsim trace gen random-dense --records 20000 -o dense.pto
    sweep="gfsim sweep --trace dense.pto --vary rob.entries=1..100 --jobs 1"
    $sweep &
    until [ "$(cat cache/*.resume | wc -l)" -gt 3 ]; do sleep 0.01; done
    kill -STOP $!
    trap 'kill -KILL $!' EXIT
    gfsim cache prune --all | grep 'removed 0 entries'
    cp cache/*.resume .
    $sweep | grep '100 rows ok'
    mv *.resume cache
    gfsim cache prune --all | grep 'removed 1 entry'
    test -z "$(ls cache)")sh");
  INFO(outcome.err);
  CHECK(outcome.status == 0);
}

TEST_CASE("the best point within a budget is written as a config that takes its cycles") {
  const Scratch scratch;
  const std::string search = GENERATE("", " --search 12");
  const Outcome outcome = scratch.shell(
      "gfsim trace gen gemm -o gemm.pto; gfsim sweep --trace gemm.pto --trace ./gemm.pto --set tma.count=2 "
      "--vary rob.entries=1..32 --vary cube.count=1,2 --cost 'rob.entries*cube.count=1' --budget 6 "
      "--best-out best.toml --summary-out sweep.json" +
      search);
  CHECK_THAT(outcome.err, has("gemm.pto is given twice, and counts once"));
  CHECK_THAT(outcome.out,
             has("Fastest within the budget of 6 (cost 6): --set rob.entries=6 --set cube.count=1"));
  const auto chosen = nlohmann::json::parse(scratch.read("sweep.json")).at("chosen");
  CHECK_THAT(scratch.shell("gfsim run --config best.toml --trace gemm.pto").out,
             has("simulated_cycles: " + chosen.at("simulated_cycles").at(0).dump() + "\n"));
}

TEST_CASE("a graph file sweeps as its config does, in shards too") {
  const Outcome outcome = Scratch().shell(R"(set -e
    gfsim graph --config davinci4.toml -o core.json
    points="--trace softmax.pto --vary rob.entries=2,3,200"
    gfsim sweep --config davinci4.toml $points --csv-out config.csv
    for i in 1 2; do gfsim sweep --graph core.json $points --shard $i/2 --csv-out $i.part; done
    gfsim sweep --graph core.json $points --cost rob.entries=1 --budget 3 --best-out best.json
    cycles=$(grep pto,3, config.csv | cut -d, -f3)
    gfsim run --graph best.json --trace softmax.pto | grep -x "simulated_cycles: $cycles"
    rm core.json
    gfsim sweep merge *.part --cost rob.entries=1 --budget 3 --csv-out graph.csv
    cmp config.csv graph.csv)");
  INFO(outcome.err);
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.out, has("(cost 3): --set rob.entries=3"));
}

TEST_CASE("a sweep varies a program's arguments on any machine, and a diff names the line that costs") {
  const Scratch scratch;
  const std::string program =
      "--trace layernorm.pto --config " + GENERATE(as<std::string>(), "davinci4.toml", "ascend-a3.toml");
  const std::vector<std::string> rows = split(
      scratch.shell("gfsim sweep " + program + " --vary arg.n=16,128 --blocks 2 --csv-out -").out, '\n');
  REQUIRE(rows.size() == 3);
  const std::string small = split(rows[1], ',').at(2), large = split(rows[2], ',').at(2);
  CHECK(small != large);
  CHECK_THAT(scratch.shell("gfsim run " + program + " --arg n=128 --blocks 2").out,
             has("simulated_cycles: " + large + "\n"));
  CHECK_THAT(scratch.shell("gfsim diff " + program + " --arg n=16 --set-after arg.n=128 --blocks 2").out,
             has(small + " -> " + large) && has(", layernorm.pto:"));
}

TEST_CASE("a sweep that is asked wrongly says why and writes nothing") {
  const Scratch scratch;
  scratch.write("costs.toml", "vec.count = 1\n");
  for (const auto& [options, cause] : std::vector<std::pair<std::string, std::string>>{
           {"--csv-out out.csv --within 3%", "needs costs"},
           {"--csv-out out.csv --trace missing.pto", "missing.pto"},
           {"--csv-out out.csv --shards 4", "need --slurm"},
           {"--csv-out out.csv --sample 0", "1 or more"},
           {"--csv-out out.csv merge 1.csv", "after 'merge'"},
           {"--csv-out out.csv --budget 3", "needs costs"},
           {"--csv-out out.csv --budget 0.5 --costs costs.toml", "the cheapest costs 1"},
           {"--csv-out out.csv --search 1 --shard 1/2", "cannot be split"},
           {"--csv-out out.csv --weight sotfmax.pto=2", "did you mean 'softmax.pto'"},
           {"--csv-out out.csv --vary arg.n=1,2", "program"},
           {"--shard 1/2", "needs --csv-out"},
           {"--costs costs.toml --csv-out costs.toml", "is an input"}}) {
    const Outcome outcome = scratch.shell("gfsim sweep --trace softmax.pto --vary vec.count=1,2 " + options);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, has(cause));
  }
  CHECK(scratch.shell("ls -A").out == "costs.toml\n");
}

}  // namespace gfsim::test
