#include "tests/harness/catch.h"
#include "tests/harness/files.h"

namespace gfsim::test {

TEST_CASE("kernels launched over TLM take the cycles of gfsim run, one after another") {
  const Scratch scratch;
  scratch.write("odd.toml",
                "frontend_width.width = 3\nrob.entries = 5\nvec.count = 2\nmodel.semantics = 'frozen'");
  REQUIRE(
      scratch
          .shell("gfsim trace gen gemm --blocks 3 -o gemm.pto && gfsim trace gen random-wild -o wild.pto && "
                 "gfsim trace gen random-dense --blocks 2 -o dense.pto")
          .status == 0);
  const std::string config = GENERATE("davinci1.toml", "davinci4.toml", "odd.toml");
  const std::string traces = "softmax.pto gemm.pto wild.pto dense.pto softmax.pto";
  const Outcome alone =
      scratch.shell("for trace in " + traces + "; do gfsim run --config " + config +
                    R"( --trace $trace | sed -n "s/^simulated_cycles: \(.*\)/$trace: \1 cycles/p"; done)");
  REQUIRE(split(alone.out, '\n').size() == 5);
  CHECK(scratch.shell("gfsim_platform " + config + " " + traces + " | cut -d, -f1").out == alone.out);
}

TEST_CASE("the interrupt comes when the kernel ends") {
  CHECK(Scratch().shell("gfsim_platform davinci4.toml softmax.pto").out ==
        "softmax.pto: 1211 cycles, interrupt after 1211 ns\n");
}

TEST_CASE("a kernel that deadlocks raises the interrupt too, and the next one runs as if alone") {
  const Scratch scratch;
  scratch.write("few.toml", "rename.tile_tags = 24");
  const Outcome outcome = scratch.shell(
      "gfsim trace gen random-scattered -o big.pto >&2 && gfsim_platform few.toml big.pto softmax.pto");
  CHECK(outcome.status == 3);
  CHECK_THAT(outcome.out, has("big.pto: deadlock after"));
  CHECK_THAT(outcome.out, has("softmax.pto: 1212 cycles"));
}

TEST_CASE("the gfsim command does not link SystemC") {
  const Outcome libraries = Scratch().shell("ldd \"$(command -v gfsim)\"");
  CHECK_THAT(libraries.out, has("libc."));
  CHECK_THAT(libraries.out, !has("systemc"));
}

}  // namespace gfsim::test
