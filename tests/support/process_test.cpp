#include "support/process.h"

#include "tests/harness/catch.h"
#include "tests/harness/files.h"

namespace gfsim::test {

TEST_CASE("a program's arguments stay text") {
  CHECK(run_process({"printf", "[%s]", "a b", "$HOME; `x`", ""}).out == "[a b][$HOME; `x`][]");
}

TEST_CASE("a program's status and both its outputs come back, however long") {
  const ProcessResult result =
      run_process({"sh", "-c", "cat; head -c 300000 /dev/zero; echo why >&2; exit 3"});
  CHECK(result.status == 3);
  CHECK(result.out.size() == 300000);
  CHECK(result.err == "why\n");
  CHECK(run_process({"sh", "-c", "kill -9 $$"}).status == 137);
}

TEST_CASE("a program runs in the folder and environment that it is given") {
  const Scratch scratch;
  scratch.write("here", "");
  CHECK(run_process({"sh", "-c", "echo * $HOME"}, {scratch.path(), {"HOME=elsewhere"}}).out ==
        "here elsewhere\n");
}

TEST_CASE("a missing program is told apart from one that fails") {
  CHECK_THROWS_AS(run_process({"gfsim-no-such-program"}), MissingProgram);
  CHECK_FALSE(find_program("/"));
  CHECK(run_process({"false"}).status == 1);
}

}  // namespace gfsim::test
