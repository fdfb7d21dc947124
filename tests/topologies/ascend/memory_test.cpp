// Each rule of the memory system, on a case that is worked out in the test.
#include "tests/topologies/ascend/kernels.h"

namespace gfsim::test::ascend {
namespace {

constexpr Time hit_latency = 193, miss_latency = 393;

Operand strided(Word offset, Word columns, Word pitch) {
  return {"Global", (Word{1} << 40) + offset, 16, columns, pitch};
}

Timed loads(const std::vector<Operand>& sources, const Config& config = small_chip()) {
  Kernel kernel;
  for (const Operand& source : sources) kernel.load(source, vec(0)).barrier("ALL");
  return Timed(kernel, config);
}

}  // namespace

TEST_CASE("a load misses L2 once, line by line") {
  Operand shifted = global(0);
  shifted.address += 4096;
  const Timed run = loads({global(0), global(0), shifted});
  CHECK(run.duration(0) == 8192 / 32 + miss_latency);
  CHECK(run.duration(2) == 8192 / 128 + hit_latency);
  CHECK(run.duration(4) == 4096 / 32 + 4096 / 128 + miss_latency);
  CHECK(run.total("hbm") == 3 * 4096);
  CHECK(run.total("l2_hit_rate") * 2 == run.total("l2_reads"));
}

TEST_CASE("a store fetches nothing, and is written back when L2 drops it") {
  Kernel kernel;
  kernel.store(vec(0), global(0))
      .barrier("ALL")
      .load(global(0), vec(0))
      .load(global(1), vec(1))
      .load(global(2), vec(2));
  const Timed run(kernel, small_chip({"l2.kib=16"}));
  CHECK(run.duration(0) == 8192 / 64 + 88);
  CHECK(run.duration(2) == 8192 / 128 + hit_latency);
  CHECK(run.total("hbm") == 3 * 8192);
  CHECK(Timed(kernel).total("hbm") == 2 * 8192);
  CHECK(Timed(kernel, small_chip({"l2.store_cycles=50"})).duration(0) == 8192 / 64 + 88 + 50);
}

TEST_CASE("L2 drops the least recently used, and a bypass leaves nothing in it") {
  const Config tiny = small_chip({"l2.kib=16"});
  CHECK(loads({global(0), global(1), global(0), global(2), global(0)}, tiny).total("hbm") == 3 * 8192);
  CHECK(loads({global(0), global(1), global(2), global(0), global(1)}, tiny).total("hbm") == 5 * 8192);
  Operand bypassing = global(0);
  bypassing.more = R"(,"cache":"bypass")";
  CHECK(loads({bypassing, global(0), bypassing}).total("hbm") == 3 * 8192);
}

TEST_CASE("a warm L2 is as an earlier launch left it, and its clock starts at 0") {
  const Timed warm = loads({global(0), global(1)}, small_chip({"l2.start=warm"}));
  CHECK(warm.total("hbm") == 0);
  CHECK(warm.start(0) == loads({global(0)}).start(0));
  CHECK(loads({global(0), global(1), global(2)}, small_chip({"l2.start=warm", "l2.kib=16"})).total("hbm") ==
        3 * 8192);
}

TEST_CASE("narrow, unaligned and conflicting rows cost more") {
  CHECK(loads({strided(0, 256, 1024)}).duration(0) == 8192 / 32 + miss_latency);
  CHECK(loads({strided(0, 32, 1024), strided(0, 32, 1024)}).duration(2) == 16 * 256 / 128 + hit_latency);
  CHECK(loads({strided(0, 256, 1023)}).duration(0) == 16 * (512 + 512) / 32 + miss_latency);
  CHECK(loads({strided(0, 256, 1024)}, small_chip({"port.miss_row_bytes=64"})).duration(0) ==
        16 * (512 + 64) / 32 + miss_latency);
  CHECK(loads({strided(0, 256, 1024)}).total("hbm") == 8192);
  CHECK(loads({strided(0, 256, 16384)}).total("hbm") == 8192 + 16 * 512);
}

TEST_CASE("a hit waits for data that another core is still fetching") {
  const Timed run(
      Kernel().load(global(0), vec(0)).on("vector0", 1).add(1, 1).barrier("ALL").load(global(0), vec(0)));
  CHECK(run.total("hbm") == 8192);
  CHECK(run.complete(2, 1) == run.start(0) + 8192 / 32 + hit_latency);
}

TEST_CASE("cores that bypass L2 at one address conflict, unless they come far apart") {
  Operand shared = strided(0, 256, 1024);
  shared.more = R"(,"cache":"bypass")";
  CHECK(Timed(Kernel().load(shared, vec(0)).on("vector0", 1).load(shared, vec(0))).total("hbm") == 3 * 8192);
  CHECK(loads({shared, shared}).total("hbm") == 2 * 8192);
}

TEST_CASE("transfers overlap their latencies, but keep a gap") {
  const Operand word{"Global", 1U << 20, 1, 16};
  const Timed run(Kernel().load(word, vec(0)).load(word, vec(1)).load(word, vec(2)));
  CHECK(run.start(1) == run.start(0) + 20);
  CHECK(run.start(2) == run.start(0) + 40);
}

TEST_CASE("cores share a link, first come, first served") {
  Kernel kernel;
  for (unsigned block = 0; block < 4; ++block) kernel.on("vector0", block).load(global(block), vec(0));
  // At 16 bytes a cycle each takes 512 cycles. The way to the link and back takes 4.
  for (const Config& config :
       {small_chip({"hbm.gbps=16"}), small_chip({"hbm.gbps=64", "chip.contending=4"})}) {
    const Timed run(kernel, config);
    for (std::uint32_t block = 0; block < 4; ++block)
      CHECK(run.duration(0, block) == 512 * (block + 1) + 4 + miss_latency);
  }
  const Timed warm(kernel, small_chip({"l2.start=warm", "l2.read_gbps=32"}));
  CHECK(warm.duration(0, 3) == 4 * 256 + 4 + hit_latency);
}

TEST_CASE("48 vector cores saturate HBM, and one does not") {
  const auto share_of_hbm = [](unsigned blocks) {
    Kernel kernel;
    for (unsigned block = 0; block < blocks; ++block) {
      for (Word tile = 0; tile < 12; ++tile)
        kernel.on("vector0", block)
            .load({"Global", (block * Word{12} + tile) << 17, 256, 256}, {"Vec", 0, 256, 256});
    }
    const Config chip = Config(gfsim::ascend::model()).with("launch.included=false");
    const Timed run(kernel, chip);
    return static_cast<double>(run.total("hbm")) / run.result.microseconds().value_or(0) / 1000 /
           static_cast<double>(chip["hbm.gbps"]);
  };
  CHECK(share_of_hbm(1) < 0.15);
  CHECK(share_of_hbm(48) > 0.9);
  CHECK(share_of_hbm(48) <= 1.001);
}

}  // namespace gfsim::test::ascend
