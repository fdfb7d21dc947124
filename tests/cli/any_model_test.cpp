// Every command on graph files, chips and tokens.
#include <nlohmann/json.hpp>

#include "tests/harness/catch.h"
#include "tests/harness/files.h"

namespace gfsim::test {
namespace {

nlohmann::json json_from(const Scratch& scratch, const std::string& command) {
  const Outcome outcome = scratch.shell(command + " --json");
  CAPTURE(command, outcome.err);
  REQUIRE(outcome.status == 0);
  return nlohmann::json::parse(outcome.out);
}

struct WithCore : Scratch {
  WithCore() {
    REQUIRE(shell("gfsim graph --config davinci4.toml -o core.json && gfsim trace gen flash-attention "
                  "--blocks 2 -o t.pto")
                .status == 0);
  }
};

}  // namespace

TEST_CASE("a core's graph file gives the timestamps, causes and views that its config gives") {
  const WithCore scratch;
  for (const std::string output :
       {"--timestamps-out", "--occupancy-out", "--pipeview-out", "--perfetto-out"}) {
    CAPTURE(output);
    CHECK(scratch
              .shell("gfsim run --trace t.pto --config davinci4.toml " + output +
                     " a && gfsim run --trace t.pto --graph core.json " + output + " b && cmp a b")
              .status == 0);
  }
  const auto of_config = json_from(scratch, "gfsim explain --trace t.pto --config davinci4.toml");
  const auto of_graph = json_from(scratch, "gfsim explain --trace t.pto --graph core.json");
  for (const char* member : {"simulated_cycles", "verdict", "critical_path", "heaviest_shapes",
                             "lower_bounds", "kernel_what_if", "model_fingerprint"})
    CHECK(of_graph.at(member) == of_config.at(member));
  REQUIRE(of_graph.at("what_if").size() >= 5);
  for (const auto& what_if : of_graph.at("what_if"))
    CHECK(std::ranges::count(of_config.at("what_if"), what_if) == 1);
}

TEST_CASE("the ROB of a graph file is resized by hand or with --set, up or down") {
  const WithCore scratch;
  for (const int entries : {5, 300}) {
    auto graph = nlohmann::json::parse(scratch.read("core.json"));
    for (auto& block : graph.at("blocks")) {
      if (block.at("kind") == "reorder") block["params"]["entries"] = entries;
    }
    scratch.write("edited.json", graph.dump());
    const std::string run = "gfsim run --trace t.pto --timestamps-out ",
                      set = " --set rob.entries=" + std::to_string(entries);
    CHECK(scratch
              .shell(run + "a --config davinci4.toml" + set + " && " + run + "b --graph core.json" + set +
                     " && " + run + "c --graph edited.json && cmp a b && cmp a c")
              .status == 0);
  }
  CHECK_THAT(
      scratch.shell("gfsim run --graph core.json --trace t.pto --set tma_cost.bandwidth_bytes_per_cycle=0")
          .err,
      has("from 1 to"));
}

TEST_CASE("two cores take blocks as they come free, and wait for their one port") {
  const Scratch scratch;
  // 100 cycles at the port.
  const std::string load =
      R"(,"opcode":"TLOAD","input_tiles":[],"output_tiles":[{"address":"0x0","dtype":"float32","shape":[100,128]}]})"
      "\n";
  scratch.write("t.pto",
                R"({"block_idx":0)" + load + R"({"block_idx":1)" + load + R"({"block_idx":2)" + load);
  REQUIRE(scratch.shell("gfsim graph --example two_cores -o two.json").status == 0);
  const auto run = json_from(scratch, "gfsim explain --graph two.json --trace t.pto");
  const auto& blocks = run.at("cores");
  CHECK(blocks.at(1).at("core") == "core1");
  CHECK(blocks.at(1).at("cycles").get<int>() - blocks.at(0).at("cycles").get<int>() == 100);
  CHECK(blocks.at(2).at("core") == "core0");
  CHECK(blocks.at(2).at("begin") == blocks.at(0).at("cycles"));
  CHECK(run.at("lower_bounds").at("engine") == 300);
  CHECK_THAT(run.at("verdict").get<std::string>(), has("tma-bound"));
  for (const char* backend : {"prebuilt", "every-epoch"})
    CHECK(json_from(scratch, std::string("gfsim run --graph two.json --trace t.pto --backend ") + backend)
              .at("cores") == blocks);
}

TEST_CASE("two cores with one port agree with their RTL, which can be explained", "[slow]") {
  const Scratch scratch;
  REQUIRE(scratch
              .shell("gfsim graph --example two_cores -o two.json && gfsim trace gen random-dense --records "
                     "200 --blocks 5 -o t.pto")
              .status == 0);
  CHECK(scratch.shell("gfsim compare --rtl --graph two.json --trace t.pto").status == 0);
  const std::string explain = "gfsim explain --what-ifs none --graph two.json --trace t.pto";
  const auto of_rtl = json_from(scratch, explain + " --backend rtl");
  CHECK(of_rtl.at("backend") == "rtl");
  CHECK(of_rtl.at("critical_path") == json_from(scratch, explain).at("critical_path"));
}

TEST_CASE("a run on tokens has timestamps, latencies and counts by field") {
  const Scratch scratch;
  scratch.write("t.jsonl", R"({"level": 5} {"level": 2000} {"level": 3000})");
  REQUIRE(scratch.shell("gfsim graph --example first_pipeline -o g.json").status == 0);
  const auto run = json_from(
      scratch, "gfsim run --graph g.json --tokens t.jsonl --count-by clipped --timestamps-out t.csv");
  CHECK(run.at("mean_latency") == 12);
  CHECK(run.at("counts").at("clipped") == nlohmann::json{{"0", 1}, {"1", 2}});
  const auto rows = split(scratch.read("t.csv"), '\n');
  CHECK(rows.at(0) ==
        "block,sequence,source,engine,lane,enter,leave,latency,path_cycles,field.level,field.clipped");
  CHECK(rows.at(2).starts_with("0,1,samples,,,1,13,12,"));
}

TEST_CASE("timestamps can have further columns") {
  const Scratch scratch;
  REQUIRE(
      scratch
          .shell("gfsim run --config davinci4.toml --trace softmax.pto --timestamps-out t.csv --columns all")
          .status == 0);
  const auto rows = split(scratch.read("t.csv"), '\n');
  CHECK(rows.at(0).ends_with(",retire,bytes,shapes,source,waited_for,path_cycles"));
  CHECK(rows.at(5).ends_with(",65536,float32[64x256] float32[64x256] into float32[64x1],,1,140"));
  CHECK(scratch.shell("awk -F, 'NR > 1 { sum += $NF } END { print sum }' t.csv").out == "1211\n");
}

TEST_CASE("occupancy over time adds up to the mean of the run") {
  const Scratch scratch;
  for (const std::string interval : {"", " --interval 100"}) {
    REQUIRE(scratch
                .shell("gfsim run --config davinci4.toml --trace softmax.pto --occupancy-series-out s.csv" +
                       interval)
                .status == 0);
    const auto rows = split(scratch.read("s.csv"), '\n');
    const auto names = split(rows.at(0), ',');
    const auto tma = static_cast<std::size_t>(std::ranges::find(names, "engine.tma0") - names.begin());
    double busy = 0;
    for (const std::string& row : std::span(rows).subspan(1)) {
      const auto cells = split(row, ',');
      busy += std::stod(cells.at(tma)) * (std::stod(cells.at(2)) - std::stod(cells.at(1)));
    }
    CHECK(busy == Approx(256));
    CHECK(rows.size() == (interval.empty() ? 607 : 14));
  }
}

TEST_CASE("with a clock, a run has microseconds, TFLOPS and bytes a second") {
  const Scratch scratch;
  const std::string tile = R"({"address":"0x0","dtype":"float16","shape":[64,64]})";
  scratch.write("t.pto",
                R"({"opcode":"TMATMUL","input_tiles":[)" + tile + "," + tile + R"(],"output_tiles":[]})");
  // 32 cycles to read A and B, 64 for the product, and 3 to retire.
  const auto run = json_from(scratch, "gfsim run --trace t.pto --set clock.mhz=1000");
  CHECK(run.at("microseconds") == Approx(0.099));
  CHECK(run.at("tflops") == Approx(2 * 64 * 64 * 64 / 0.099e6));
  CHECK(run.at("share_of_peak") == Approx(64.0 / 99));
  const auto softmax =
      json_from(scratch, "gfsim run --config davinci4.toml --trace softmax.pto --set clock.mhz=1000");
  CHECK(softmax.at("links").at("global").at("bytes_per_second") == Approx(2 * 65536 / 1211e-9));
}

TEST_CASE("a deadlock names each stuck core, its cycle and its instruction, and no cycles") {
  const Scratch scratch;
  const auto add = [](int block, int address, int rows) {
    return R"({"block_idx":)" + std::to_string(block) +
           R"(,"opcode":"TADD","input_tiles":[],"output_tiles":[{"address":"0x)" + std::to_string(address) +
           R"(00000","dtype":"float32","shape":[)" + std::to_string(rows) + ",128]}]}\n";
  };
  scratch.write("t.pto", add(0, 1, 5000) + add(1, 1, 10) + add(1, 2, 1) + add(2, 1, 20) + add(2, 2, 1));
  for (const std::string command : {"run", "explain"}) {
    const Outcome run = scratch.shell("gfsim " + command + " --trace t.pto --set rename.tile_tags=1");
    CHECK(run.status == 3);
    CHECK_THAT(run.out, has("status: deadlock") && !has("simulated_cycles"));
    CHECK_THAT(run.err, has("block 1 is stuck from cycle 17 at sequence 1 (TADD)") &&
                            has("block 2 is stuck from cycle 27") && !has("block 0") && !has("5,0"));
  }
}

}  // namespace gfsim::test
