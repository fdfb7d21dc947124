#include "tests/harness/files.h"
#include "tests/topologies/runs.h"
#include "topologies/davinci/chip.h"

namespace gfsim::test {
namespace {

// At 1,000 MHz, a link of so many GB/s passes as many bytes in a cycle.
Config small_chip(const std::vector<std::string>& settings = {}) {
  Config config = Config::load(source_dir() / "configs/davinci4-chip.toml", {&davinci::chip_model(), 1});
  for (const char* setting : {"chip.groups=2", "clock.mhz=1000", "hbm.gbps=64", "hbm.latency=200",
                              "l2.read_gbps=1024", "l2.write_gbps=256", "l2.kib=1024"})
    config.set(setting);
  for (const std::string& setting : settings) config.set(setting);
  return config;
}

// Of 64 KiB, which hold the TMA for 128 cycles.
std::string transfer(const std::string& opcode, int block, int buffer, const std::string& more = "") {
  const std::string global = R"([{"address":)" + std::to_string(buffer << 20) +
                             R"(,"shape":[64,256],"dtype":"float32")" + more + "}]";
  const std::string local = R"([{"address":0,"shape":[64,256],"dtype":"float32"}])";
  const bool loads = opcode == "TLOAD";
  return R"({"opcode":")" + opcode + R"(","block_idx":)" + std::to_string(block) + R"(,"input_tiles":)" +
         (loads ? global : local) + R"(,"output_tiles":)" + (loads ? local : global) + "}\n";
}

Time completion_in(const TimedRun& run, std::uint32_t block) {
  return run.timeline.cores.at(block).back().stamps[stage::complete];
}

constexpr Time port = 128, round_trip = 4, from_hbm = 1024, from_l2 = 64, miss_latency = 200;

}  // namespace

TEST_CASE("on a chip a transfer takes its port's time, and then that of the link that serves it") {
  const std::string load = transfer("TLOAD", 0, 1);
  CHECK(completion_in(timed_run(small_chip(), load), 0) == port + from_hbm + miss_latency + round_trip);
  CHECK(completion_in(timed_run(small_chip({"l2.start=warm"}), load), 0) == port + from_l2 + round_trip);
  CHECK(completion_in(
            timed_run(small_chip({"l2.start=warm"}), transfer("TLOAD", 0, 1, R"(,"cache":"bypass")")), 0) ==
        port + from_hbm + miss_latency + round_trip);
  CHECK(completion_in(timed_run(small_chip(), transfer("TSTORE", 0, 1)), 0) == port + 256 + round_trip);
}

TEST_CASE("the cores of a chip share HBM, and what one has loaded another finds in L2") {
  const TimedRun apart = timed_run(small_chip(), transfer("TLOAD", 0, 1) + transfer("TLOAD", 1, 2));
  CHECK(completion_in(apart, 1) == completion_in(apart, 0) + from_hbm);
  const TimedRun shared =
      timed_run(small_chip({"chip.groups=1"}), transfer("TLOAD", 0, 1) + transfer("TLOAD", 1, 1));
  const Time begin = shared.result.cores.at(1).begin;
  CHECK(begin > completion_in(shared, 0));
  CHECK(completion_in(shared, 1) == begin + port + from_l2 + round_trip);
}

TEST_CASE("instructions that touch no global memory take the same cycles on a chip") {
  std::string trace;
  for (const std::string& line : split(pto::generate_trace({.kernel = "flash-attention"}), '\n'))
    if (line.find("TLOAD") == std::string::npos && line.find("TSTORE") == std::string::npos)
      trace += line + "\n";
  CHECK(timed_run(small_chip(), trace).timeline.cores ==
        timed_run(default_davinci().with("frontend_width.width=4"), trace).timeline.cores);
}

TEST_CASE("skipping idle epochs changes nothing on a chip, whatever its cores") {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    CAPTURE(seed);
    Config config =
        small_chip({"hbm.gbps=40000", "l2.read_gbps=80000", "l2.write_gbps=80000"}).set("l2.start", seed % 2);
    for (const Setting& setting : random_config(seed).settings())
      if (setting.key != "clock.mhz") config.set_text(setting.key, setting.text);
    const std::string trace =
        pto::generate_trace({.kernel = "random-dense", .records = 60, .blocks = 3, .seed = seed});
    const TimedRun run = timed_run(config, trace);
    REQUIRE(run.result.cores.at(2).retired == 60);
    CHECK(run.timeline.cores == timed_run(config, trace, every_epoch).timeline.cores);
  }
}

}  // namespace gfsim::test
