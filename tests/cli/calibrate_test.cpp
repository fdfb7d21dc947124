#include <nlohmann/json.hpp>

#include "tests/harness/files.h"
#include "tests/topologies/ascend/kernels.h"

namespace gfsim::test::ascend {
namespace {

// Times that a chip with slower HBM and a shorter launch would give.
void write_measurements(const Scratch& scratch) {
  const Config truth =
      Config(gfsim::ascend::model()).with("hbm.gbps=150").with("launch.cycles=5000").with("chip.groups=4");
  std::string points = "id,family,file,cores,includes,measured_us\n";
  for (const unsigned blocks : {4U, 6U, 8U}) {
    for (const Word tiles : {2U, 24U}) {
      const Kernel kernel = streaming_add(blocks, tiles, 4, true);
      const std::string name = fmt::format("add_{}_{}", blocks, tiles);
      scratch.write(name + ".jsonl", kernel.text);
      points += fmt::format("{0},of_{1},{0}.jsonl,{1},launch,{2}\n", name, blocks,
                            Timed(kernel, truth).result.microseconds().value_or(0));
    }
  }
  scratch.write("points.csv", points);
}

}  // namespace

TEST_CASE("calibrate finds the numbers that made the measurements") {
  const Scratch scratch;
  write_measurements(scratch);
  const Outcome fit = scratch.shell(
      "gfsim calibrate points.csv --config ascend-a3.toml --set hbm.gbps=100 --fit hbm.gbps launch.cycles -o "
      "fitted.toml --summary-out fit.json");
  CAPTURE(fit.out, fit.err);
  REQUIRE(fit.status == 0);
  const auto summary = nlohmann::json::parse(scratch.read("fit.json"));
  CHECK(std::abs(summary["fitted"]["hbm.gbps"].get<double>() / 150 - 1) < 0.04);
  CHECK(std::abs(summary["fitted"]["launch.cycles"].get<double>() / 5000 - 1) < 0.06);
  CHECK(summary["all"]["left_out_error_percent"] < 2);
  CHECK_THAT(fit.out, has("mean error with each family left out"));

  REQUIRE(scratch.shell("gfsim calibrate points.csv --config fitted.toml --summary-out after.json").status ==
          0);
  CHECK(nlohmann::json::parse(scratch.read("after.json"))["all"]["mean_error_percent"] ==
        summary["all"]["mean_error_percent"]);
}

TEST_CASE("a family that is left out has no say in its own prediction") {
  const Scratch scratch;
  scratch.write("k.jsonl", streaming_add(2, 1, 1, true).text);
  scratch.write("points.csv", "family,file,measured_us\nslow,k.jsonl,12\nslow,k.jsonl,12\nfast,k.jsonl,9\n");
  REQUIRE(
      scratch
          .shell(
              "gfsim calibrate points.csv --config ascend-a3.toml --fit launch.cycles --summary-out s.json")
          .status == 0);
  const auto points = nlohmann::json::parse(scratch.read("s.json"))["points"];
  CHECK(std::abs(points[0]["predicted_us"].get<double>() / 12 - 1) < 0.03);
  CHECK(std::abs(points[0]["left_out_us"].get<double>() / 9 - 1) < 0.03);
  CHECK(std::abs(points[2]["left_out_us"].get<double>() / 12 - 1) < 0.03);
}

TEST_CASE("points as a spreadsheet saves them give the same report") {
  const Scratch scratch;
  const auto report = [&](const std::string& points) {
    scratch.write("p.csv", points);
    // A file of that name in the current folder is neither beside the points nor shipped.
    const Outcome outcome = scratch.shell(
        "mkdir -p other && cd other && touch layernorm.pto && gfsim calibrate ../p.csv --config "
        "ascend-a3.toml");
    CAPTURE(outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out;
  };
  CHECK(report("My times;;;;\r\nFamily;File;Args;Blocks;Measured us\r\nnorm;layernorm.pto;n=64;2;9,5\r\n"
               "Norm;layernorm.pto;n=64;4;8\r\n") ==
        report("family,file,args,blocks,measured_us\nnorm,layernorm.pto,n=64,2,9.5\nnorm,layernorm.pto,n=64,"
               "4,8\n"));
}

TEST_CASE("calibrate refuses bad points and keys, and writes nothing") {
  const Scratch scratch;
  const auto refusal = [&](const std::string& points, const std::string& key = "hbm.gbps") {
    scratch.write("p.csv", points);
    const Outcome outcome =
        scratch.shell("gfsim calibrate p.csv --config ascend-a3.toml -o out.toml --fit " + key);
    CHECK(outcome.status == 2);
    CHECK(!std::filesystem::exists(scratch.path("out.toml")));
    return outcome.err;
  };
  CHECK_THAT(refusal("file,time\nsoftmax.pto,3\n"), has("measured_us"));
  CHECK_THAT(refusal("file;measured_us\nsoftmax.pto;1,250\n"), has("not '1,250'"));
  CHECK_THAT(refusal("file,measured_us,l2,L2\nsoftmax.pto,3,cold,warm\n"), has("two columns"));
  CHECK_THAT(refusal("file,measured_us\n"), has("no points"));
  CHECK_THAT(refusal("file,measured_us\nsoftmax.pto,3\nsoftmax.pto,0\n"), has("p.csv:3: `measured_us`"));
  CHECK_THAT(refusal("file,measured_us\nabsent.pto,3\n"), has("p.csv:2:"));
  CHECK_THAT(refusal("file,measured_us,l2\nsoftmax.pto,3,hot\n"), has("p.csv:2:"));
  CHECK_THAT(refusal("file,measured_us\nsoftmax.pto,3\n", "hbm.gbs"), has("did you mean 'hbm.gbps'"));
  CHECK_THAT(refusal("file,measured_us\nsoftmax.pto,3\n", "l2.start"), has("no number"));
  CHECK_THAT(refusal("file,measured_us,mhz\nsoftmax.pto,3,1800\n", "clock.mhz"), has("p.csv:2 sets it"));
}

TEST_CASE("the shipped config is near silicon on the short published kernels", "[slow]") {
  REQUIRE_SHARED_DATA();
  const Scratch scratch;
  std::string points;
  for (const std::string& row : split(read_file(shared_data() / "silicon/points.csv"), '\n')) {
    for (const char* id :
         {"id,", "gemm/1536,", "conv/1,", "topk/f2304,", "attention/1024,", "add/5,", "copy/ub3,",
          "dsl4/128x8192,", "catlass/2a,", "stream_c2v_64,", "matmul_add_staged_64,"}) {
      if (!row.starts_with(id)) continue;
      points += row + "\n";
      if (const std::string file = split(row, ',')[3]; file != "file")
        std::filesystem::create_symlink(shared_data() / "silicon" / file, scratch.path(file));
    }
  }
  scratch.write("points.csv", points);
  REQUIRE(scratch.shell("gfsim calibrate points.csv --config ascend-a3.toml --summary-out s.json").status ==
          0);
  const auto all = nlohmann::json::parse(scratch.read("s.json"))["all"];
  CHECK(all["points"] == 10);
  CHECK(all["mean_error_percent"] < 8);
}

}  // namespace gfsim::test::ascend
