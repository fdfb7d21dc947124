#include "tests/harness/catch.h"
#include "tests/harness/files.h"

using namespace gfsim;

TEST_CASE("a program's summary is the same whether its blocks run side by side or in turn") {
  const test::Scratch scratch;
  const std::string run = std::string("gfsim run --config davinci4.toml --blocks 5 --arg n=1024 --trace ") +
                          GENERATE("gemm.pto", "attention.pto", "layernorm.pto");
  REQUIRE(scratch.shell(run + " --summary-out apart.json").status == 0);
  // Timestamps come in order, so with them the blocks take turns.
  REQUIRE(scratch.shell(run + " --summary-out in-turn.json --timestamps-out stamps.csv").status == 0);
  CHECK(scratch.read("apart.json") == scratch.read("in-turn.json"));
}
