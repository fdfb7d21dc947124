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

TEST_CASE("a sweep that is asked wrongly says why and writes nothing") {
  const Scratch scratch;
  scratch.write("costs.toml", "vec.count = 1\n");
  for (const auto& [options, cause] : std::vector<std::pair<std::string, std::string>>{
           {"--csv-out out.csv --within 3%", "needs costs"},
           {"--csv-out out.csv --trace missing.pto", "missing.pto"},
           {"--csv-out out.csv --shards 4", "need --slurm"},
           {"--csv-out out.csv --sample 0", "1 or more"},
           {"--csv-out out.csv merge 1.csv", "after 'merge'"},
           {"--shard 1/2", "needs --csv-out"},
           {"--costs costs.toml --csv-out costs.toml", "is an input"}}) {
    const Outcome outcome = scratch.shell("gfsim sweep --trace softmax.pto --vary vec.count=1,2 " + options);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, has(cause));
  }
  CHECK(scratch.shell("ls -A").out == "costs.toml\n");
}

}  // namespace gfsim::test
