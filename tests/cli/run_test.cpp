#include <nlohmann/json.hpp>

#include "tests/harness/catch.h"
#include "tests/harness/files.h"

namespace gfsim::test {
namespace {

const std::string run_softmax = "gfsim run --config davinci4.toml --trace softmax.pto";

}  // namespace

TEST_CASE("run prints a summary and says which shipped files it used") {
  const Outcome run = Scratch().shell(run_softmax);
  CHECK(run.status == 0);
  CHECK_THAT(run.out, has("\nrecords: 15\nsimulated_cycles: 1211\n") && has("/configs/davinci4.toml\n") &&
                          has("/traces/softmax.pto\n") && has("21.1%") && !has("warning"));
  CHECK(run.err.empty());
}

TEST_CASE("a local file comes before a shipped one of the same name") {
  const Scratch scratch;
  scratch.write("davinci4.toml", "frontend_width.width = 1");
  CHECK_THAT(scratch.shell(run_softmax).out, has("config: davinci4.toml\n") && has("simulated_cycles: 1212"));
}

TEST_CASE("the reference's scripts work: simulate, its summary and its dump") {
  const Scratch scratch;
  const Outcome run =
      scratch.shell("gfsim trace gen softmax | gfsim simulate --trace - --summary-out s.json --dump-cycles");
  REQUIRE(run.status == 0);
  CHECK_THAT(split(run.out, '\n').at(1),
             has("opcode=TLOAD engine=TMA block_idx=0 sequence_id=1 rob_id=1 engine_id=0") &&
                 has("engine_pop_cycle=1 engine_complete_cycle=129 retire_cycle=131") && has("out0_tag=0"));
  const auto summary = nlohmann::json::parse(scratch.read("s.json"));
  CHECK(summary["record_count"] == 15);
  CHECK(summary["simulated_cycles"] == 1212);
  CHECK(summary["opcode_counts"]["TASSIGN"] == 8);
  CHECK(summary["cores"][0]["cycles"] == 1212);
  CHECK(summary["config"]["rob"]["entries"] == 64);
  CHECK(summary["config"]["model"]["semantics"] == "standard");
  CHECK(summary["format_version"] == 1);
  CHECK_THAT(summary["model_fingerprint"].get<std::string>(), has("sha256:"));
}

TEST_CASE("run writes timestamps and occupancy") {
  const Scratch scratch;
  REQUIRE(scratch.shell(run_softmax + " --timestamps-out t.csv --occupancy-out o.csv").status == 0);
  const auto rows = split(scratch.read("t.csv"), '\n');
  CHECK(rows.at(0) == "block,sequence,opcode,engine,lane,alloc,rename,dispatch,issue,start,complete,retire");
  CHECK(rows.at(2) == "0,1,TLOAD,tma,0,0,0,0,0,0,128,130");
  CHECK_THAT(scratch.read("o.csv"), has("block,name,capacity,mean,peak,cycles_full,tokens\n") &&
                                        has("\n0,rob,64,") && has("\n0,tags,4096,") &&
                                        has("\n0,window.vec0,8,") && has("\n0,fetched,4,") &&
                                        has("\n0,engine.tma0,1,0.211396,1,256,2\n"));
}

TEST_CASE("a report on standard output is not mixed with the summary") {
  const Outcome run = Scratch().shell(run_softmax + " --summary-out -");
  CHECK(nlohmann::json::parse(run.out)["simulated_cycles"] == 1211);
  CHECK_THAT(run.err, has("simulated_cycles: 1211"));
}

TEST_CASE("timestamps are the same bytes however blocks are interleaved", "[slow]") {
  const Scratch scratch;
  const std::string gen = "gfsim trace gen flash-attention --blocks 3 --records 50000",
                    run = " | gfsim run --trace - --timestamps-out ";
  REQUIRE(scratch.shell(gen + run + "a.csv && " + gen + " --interleave" + run + "b.csv").status == 0);
  CHECK(scratch.shell("cmp a.csv b.csv && cut -d, -f1 a.csv | uniq -c | xargs").out ==
        "1 block 50000 0 50000 1 50000 2\n");
}

TEST_CASE("a deadlock exits with 3, names the key and still writes the statistics") {
  const Scratch scratch;
  const Outcome run =
      scratch.shell(run_softmax + " --set rename.tile_tags=2 --summary-out s.json --occupancy-out o.csv");
  CHECK(run.status == 3);
  CHECK_THAT(run.err, has("waits for a free tag") && has("Raise rename.tile_tags"));
  CHECK(nlohmann::json::parse(scratch.read("s.json"))["status"] == "deadlock");
  CHECK_THAT(scratch.read("o.csv"), has("0,tags,2,"));
}

TEST_CASE("bad input or a failed write exits with 2 and leaves earlier files intact") {
  const Scratch scratch;
  REQUIRE(scratch.shell("gfsim trace gen gemm --records 20000 -o good.pto && head -c -20 good.pto > cut.pto")
              .status == 0);
  scratch.write("out.csv", "earlier");
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"--trace cut.pto", "cut.pto:20000"},
           {"--trace good.pto --set rob.entry=3", "rob.entries"},
           {"--trace good.pto --summary-out /dev/full", "No space left"},
           {"--trace good.pto > /dev/full", "No space left"},
           {"--trace good.pto --summary-out ./good.pto", "is an input"},
           {"--trace good.pto --config good.pto", "swapped"}}) {
    const Outcome run = scratch.shell("gfsim run --timestamps-out out.csv " + arguments);
    CHECK(run.status == 2);
    CHECK_THAT(run.err, has(cause));
  }
  CHECK(scratch.read("out.csv") == "earlier");
  CHECK(scratch.shell("ls -A | xargs").out == "cut.pto good.pto out.csv\n");
}

TEST_CASE("a trace whose addresses were not recorded runs, with a message") {
  const Outcome run = Scratch().shell(
      R"(gfsim trace gen softmax | sed -E 's/"0x[0-9a-f]{1,6}"/"0x0"/g' | gfsim run --trace -)");
  CHECK(run.status == 0);
  CHECK_THAT(run.err, has("addresses were not recorded") && has("TASSIGN"));
}

TEST_CASE("of the real traces, only those without addresses get that message", "[slow]") {
  REQUIRE_SHARED_DATA();
  const Scratch scratch;
  for (const auto& entry : std::filesystem::directory_iterator(shared_data() / "traces")) {
    const std::string name = entry.path().filename();
    const Outcome run = scratch.shell("gfsim run --trace '" + entry.path().string() + "'");
    CAPTURE(name, run.err);
    const bool all_zero = name.starts_with("demo_flash_attention_addr0") || name.starts_with("st_tflashattn");
    CHECK((run.err.find("were not recorded") != std::string::npos) == all_zero);
  }
}

TEST_CASE("config prints every key with its value and meaning") {
  const Outcome config = Scratch().shell("gfsim config --config davinci4.toml --set rob.entries=7");
  CHECK(config.status == 0);
  CHECK_THAT(config.out, has("[rob]\nentries = 7 ") && has("# Instructions in flight") &&
                             has("price_policy = \"sized-v2\""));
}

}  // namespace gfsim::test
