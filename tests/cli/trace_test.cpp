#include <nlohmann/json.hpp>

#include "tests/harness/catch.h"
#include "tests/harness/files.h"

using namespace gfsim;
using test::has;

TEST_CASE("trace gen, convert and stats work through pipes and compression") {
  const test::Scratch scratch;
  const test::Outcome outcome = scratch.shell(
      "gfsim trace gen gemm -o gemm.pto && gzip <gemm.pto | gfsim trace convert - | zstd >gemm.json.zst && "
      "gfsim trace convert gemm.json.zst back.pto && cmp gemm.pto back.pto && gfsim trace stats --json "
      "--trace gemm.json.zst");
  REQUIRE(outcome.status == 0);
  const auto stats = nlohmann::json::parse(outcome.out);
  CHECK(stats["trace_format"] == "canonical");
  CHECK(stats["opcode_counts"]["TSTORE"] == 4);
  CHECK(stats["engine_counts"]["cube"] == 32);
  CHECK(stats["stored_bytes"] == 256 * 512 * 4);
}

TEST_CASE("trace commands take a bare name for the shipped trace, unless it is a local file, and say which") {
  const test::Scratch scratch;
  CHECK_THAT(scratch.shell("gfsim trace stats softmax.pto").out,
             has("/traces/softmax.pto\n") && has("records: 15\n"));
  CHECK_THAT(scratch.shell("gfsim trace convert softmax.pto").err, has("/traces/softmax.pto"));
  CHECK_THAT(
      scratch.shell("gfsim trace gen softmax --blocks 2 -o softmax.pto && gfsim trace stats softmax.pto").out,
      has("trace: softmax.pto\n") && has("records: 30\n"));
}

TEST_CASE("a trace command that fails exits with 2 and leaves earlier files as they were") {
  const auto [command, message] = GENERATE(table<std::string, std::string>(
      {{"gfsim trace gen gemm --records 5000 | head -c -9 | gfsim trace convert - -o kept", "<stdin>:5000: "},
       {"gfsim trace convert kept -o ./kept", "is an input"},
       {"gfsim trace convert - -o kept <kept", "is an input"},
       {"ulimit -f 8; gfsim trace gen gemm -o kept", "cannot write kept: File too large"},
       {"gfsim trace stats softmax.pto >/dev/full", "No space left"},
       {"gfsim trace gen gemm --rows 0 -o kept", "must be at least 1"},
       {"gfsim trace stats", "name one trace"}}));
  const test::Scratch scratch;
  scratch.write("kept", "old");
  const test::Outcome outcome = scratch.shell(command);
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, has(message));
  CHECK(scratch.shell("ls -A; cat kept").out == "kept\nold");
}

TEST_CASE("damage in a long compressed trace is not blamed on the records") {
  const test::Scratch scratch;
  std::string stored = scratch.shell("gfsim trace gen random-wild --records 3000 | gzip").out;
  stored.at(3000) ^= 0x10;
  scratch.write("damaged", stored);
  CHECK_THAT(scratch.shell("gfsim trace stats damaged").err,
             has("damaged: the compressed data is cut or damaged"));
}

TEST_CASE("trace gen stops at a closed pipe") {
  const test::Outcome outcome =
      test::Scratch().shell("(gfsim trace gen gemm --records 1000000000; echo status $? >&2) | head -c 1");
  CHECK_THAT(outcome.err, has("Broken pipe") && has("status 2"));
}

TEST_CASE("endless input past a limit is refused under a memory cap") {
  const test::Scratch scratch;
  const std::string cap = "ulimit -v 1048576; ";
  SKIP_UNLESS(scratch.shell(cap + "gfsim --version").status == 0, "a sanitizer needs more address space");
  for (const std::string start :
       {R"({"opcode":")", R"({"opcode":)", R"({"schema":"pto-trace","metadata":)"}) {
    const test::Outcome outcome =
        scratch.shell(cap + "(printf %s '" + start + "'; tr '\\0' '[' </dev/zero) | gfsim trace stats -");
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, has("<stdin>:1: ") && has("limit of 1048576 bytes"));
  }
}
