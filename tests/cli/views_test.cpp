// The options that ask for pictures of a run.
#include "tests/harness/catch.h"
#include "tests/harness/files.h"

namespace gfsim::test {

TEST_CASE("views are the same bytes wherever the trace lies, and change no result") {
  const Scratch scratch;
  const std::string views =
      " --report-out r.html --perfetto-out p.json --pipeview-out k.log --timestamps-out t.csv";
  REQUIRE(scratch
              .shell("mkdir a b && gfsim trace gen random --blocks 2 --interleave --records 90 -o a/t.pto && "
                     "cp a/t.pto b")
              .status == 0);
  REQUIRE(scratch.shell("cd a && gfsim run --trace t.pto" + views).status == 0);
  REQUIRE(scratch.shell("cd b && gfsim run --backend prebuilt --trace \"$PWD/t.pto\"" + views).status == 0);
  CHECK(scratch.shell("diff -rq a b").out == "");
  CHECK(scratch.shell("gfsim run --trace a/t.pto --timestamps-out -").out == scratch.read("a/t.csv"));
}

TEST_CASE("run and explain tell what narrowing leaves out") {
  const std::string command = GENERATE("run", "explain");
  const Outcome outcome = Scratch().shell(
      "gfsim " + command + " --trace softmax.pto --timeline --pipeview-out k.log --cycles 1100:");
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.out, has("simulated_cycles: 1212") &&
                              has("The timeline is narrowed by --cycles 1100: to 1 of 15 instructions"));
  CHECK_THAT(outcome.err, has("the Kanata file is narrowed by --cycles 1100: to 1 of 15"));
}

TEST_CASE("a block that the trace lacks is refused, and no view is written") {
  const Scratch scratch;
  const Outcome outcome = scratch.shell("gfsim run --trace softmax.pto --block 3 --perfetto-out p.json");
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, has("no such block; it has only block 0"));
  CHECK(scratch.shell("ls -A").out == "");
}

TEST_CASE("narrowing with no view is said to have no effect") {
  CHECK_THAT(Scratch().shell("gfsim run --trace softmax.pto --cycles 0:9").err,
             has("--cycles 0:9 has no effect"));
}

TEST_CASE("a view that cannot be written is an error") {
  const std::string option = GENERATE("--report-out", "--perfetto-out", "--pipeview-out");
  const Outcome outcome =
      Scratch().shell("gfsim trace gen random --records 6000 | gfsim run --trace - " + option + " /dev/full");
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, has("cannot write /dev/full"));
}

TEST_CASE("a graph file gives the views that its config gives") {
  const Scratch scratch;
  const std::string views =
      " --trace softmax.pto --perfetto-out p.json --pipeview-out k.log --timeline | tail -n 20 > "
      "timeline.txt";
  REQUIRE(scratch.shell("mkdir a b && gfsim graph --config davinci4.toml -o g.json").status == 0);
  REQUIRE(scratch.shell("cd a && gfsim explain --config davinci4.toml" + views).status == 0);
  REQUIRE(scratch.shell("cd b && gfsim explain --graph ../g.json" + views).status == 0);
  CHECK_THAT(scratch.read("b/timeline.txt"), has("TROWMAX"));
  CHECK(scratch.shell("diff -rq a b").out == "");
}

}  // namespace gfsim::test
