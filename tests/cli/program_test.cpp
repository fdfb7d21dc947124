#include "tests/harness/catch.h"
#include "tests/harness/files.h"

using gfsim::test::has, gfsim::test::Outcome, gfsim::test::Scratch;

TEST_CASE("a program and its own trace, in either format, give the same timestamps") {
  const std::string name = GENERATE("gemm.pto", "attention.pto", "layernorm.pto");
  const Scratch scratch;
  scratch.write("launch.toml", "blocks = 2\narg.n = 1\n");
  const Outcome outcome = scratch.shell(
      "program='" + name +
      " --launch launch.toml --arg n=300'; run='gfsim run --config davinci4.toml --timestamps-out';"
      "gfsim trace convert $program -o t.jsonl && gfsim trace convert $program --to canonical -o t.json &&"
      "$run a.csv --trace $program && $run b.csv --trace t.jsonl && $run c.csv --trace t.json && cmp a.csv "
      "b.csv &&"
      "test $(wc -l < a.csv) -gt 100 && cut -d, -f3- a.csv > a && cut -d, -f3- c.csv | cmp a");
  INFO(outcome.err);
  CHECK(outcome.status == 0);
}

TEST_CASE("a program may come compressed through a pipe") {
  const std::string path = gfsim::test::source_dir() / "traces/layernorm.pto";
  CHECK_THAT(Scratch().shell("gzip < '" + path + "' | gfsim trace stats - --arg n=16").out,
             has("stored_bytes: 65536\n"));
}

TEST_CASE("a program that fails leaves no output") {
  const Scratch scratch;
  const Outcome outcome = scratch.shell("gfsim trace convert gemm.pto -o t.jsonl");
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, has("gemm.pto:") && has("give --arg n=VALUE"));
  CHECK(std::filesystem::is_empty(scratch.path()));
  CHECK_THAT(scratch.shell("gfsim run --trace gemm.pto --arg 3072").err,
             has("--arg needs NAME=VALUE, not '3072'"));
}
