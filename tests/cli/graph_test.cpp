#include <nlohmann/json.hpp>

#include "tests/harness/catch.h"
#include "tests/harness/files.h"

namespace gfsim::test {
namespace {

struct WithGraph : Scratch {
  WithGraph() { REQUIRE(shell("gfsim graph --example first_pipeline -o g.json").status == 0); }
};

}  // namespace

TEST_CASE("graph prints the JSON whose hash is a run's fingerprint") {
  const Scratch scratch;
  const Outcome hashed = scratch.shell(
      "gfsim run --config davinci4.toml --trace softmax.pto --summary-out s.json >/dev/null &&"
      "gfsim graph --config davinci4.toml | gfsim graph --graph - | tr -d '\\n' | sha256sum");
  CHECK(nlohmann::json::parse(scratch.read("s.json"))["model_fingerprint"] ==
        "sha256:" + hashed.out.substr(0, 64));
}

TEST_CASE("graph writes DOT when asked, or when the file's name says so") {
  const Scratch scratch;
  CHECK(scratch.shell("gfsim graph -o core.dot && gfsim graph --format dot | cmp - core.dot").status == 0);
  CHECK(scratch.read("core.dot").starts_with("digraph"));
}

TEST_CASE("run takes a graph and its tokens, and writes its reports") {
  const WithGraph scratch;
  const Outcome run = scratch.shell(
      R"(echo '{"level": 5} {"level": 2000}' | gfsim run --graph g.json --tokens - --set gain=4 )"
      "--tokens-out out.jsonl --summary-out s.json --occupancy-out o.csv");
  CHECK(run.status == 0);
  CHECK_THAT(run.out, has("\ntokens_out: 2\nsimulated_cycles: 14\n"));
  CHECK(split(scratch.read("out.jsonl"), '\n') ==
        std::vector<std::string>{R"({"@sink":"speaker","@time":12,"level":20,"clipped":0})",
                                 R"({"@sink":"speaker","@time":13,"level":4095,"clipped":1})"});
  const auto summary = nlohmann::json::parse(scratch.read("s.json"));
  CHECK(summary["simulated_cycles"] == 14);
  CHECK(summary["sinks"][0]["first"] == 12);
  CHECK(summary["constants"]["gain"] == 4);
  CHECK_THAT(scratch.read("o.csv"), has("\n0,samples.out,2,0.142857,1,0,2\n"));
}

TEST_CASE("a graph that deadlocks exits with 3, names the key, and still writes its summary") {
  const Scratch scratch;
  const Outcome run = scratch.shell(
      "gfsim graph --set rename.tile_tags=2 | gfsim run --graph - --range writes=1..2 --range write_bytes=0 "
      "--summary-out s.json");
  CHECK(run.status == 3);
  CHECK_THAT(run.err, has("Raise rename.tile_tags"));
  CHECK(nlohmann::json::parse(scratch.read("s.json"))["status"] == "deadlock");
}

TEST_CASE("options that do not go with a graph, or need one, are refused") {
  const WithGraph scratch;
  for (const auto& [options, message] : std::vector<std::pair<std::string, std::string>>{
           {"--graph g.json --trace softmax.pto", "no field that a trace fills"},
           {"--graph g.json --config davinci4.toml", "not both"},
           {"--graph g.json --set rob.entries=4", "unknown config key 'rob.entries'"},
           {"--graph g.json --tokens g.json --seed 2", "--seed is for generated tokens"},
           {"--graph g.json --tokens-out g.json", "is an input"},
           {"--graph g.json --arg n=1", "--arg goes with --trace"},
           {"--graph g.json --count-by colour", "no sink takes a field 'colour'"},
           {"--graph - --tokens - < g.json", "standard input"},
           {"--trace softmax.pto --seed 2", "--seed is for tokens"},
           {"--trace softmax.pto --tokens-out t", "do not go with --trace"},
           {"--trace softmax.pto --timestamps-out t --columns byte", "did you mean 'bytes'"},
           {"", "--trace is required"}}) {
    const Outcome run = scratch.shell("gfsim run " + options);
    CHECK(run.status == 2);
    CHECK_THAT(run.err, has(message));
  }
}

}  // namespace gfsim::test
