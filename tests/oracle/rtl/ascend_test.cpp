#include "oracle/lockstep.h"
#include "tests/topologies/ascend/kernels.h"

namespace gfsim::test::ascend {
namespace {

// Cubes hand tiles to their vector cores, and there are more blocks than groups.
Kernel cube_to_vectors() {
  const Operand tile{"Mat", 0}, left{"Left", 0}, right{"Right", 0, 256, 16},
      acc{"Acc", 0, 16, 16, 0, "float32"};
  Kernel kernel;
  for (unsigned block = 0; block < 3; ++block) {
    const Operand rows{"Global", Word{block} << 20, 16, 100, 16384};
    kernel.on("cube", block)
        .load(rows, tile)
        .order("MTE2", "MTE1")
        .op("TEXTRACT", {tile}, {left})
        .order("MTE1", "M");
    kernel.op("TMATMUL", {left, right}, {acc})
        .order("M", "FIX")
        .store(acc, global(block))
        .signal("FIX")
        .await();
    for (const char* unit : {"vector0", "vector1"})
      kernel.on(unit, block).await().load(global(block), vec(0)).barrier("ALL").add(0, 1).signal("V");
  }
  return kernel;
}

}  // namespace

TEST_CASE("a chip of two groups and a small L2 keeps step with its RTL, with flags and with hazards",
          "[slow]") {
  const Config config =
      small_chip({"l2.kib=32", "l2.start=warm", "hbm.gbps=48", "l2.read_gbps=100", "l2.write_gbps=70",
                  "unit.queue=3", "unit.window=4", "unit.signal_cycles=60", "hbm.latency=9"});
  const BackendChoice in_lockstep = oracle::lockstep({.optimized = false});
  for (const Kernel& kernel :
       {streaming_add(5, 3, 2, true), streaming_add(5, 3, 2, false), cube_to_vectors()}) {
    const Timed model(kernel, config), both(kernel, config, in_lockstep);
    REQUIRE(model.result.status == Status::finished);
    CHECK(model.total("hbm") > 0);
    CHECK(both.timeline.cores == model.timeline.cores);
    CHECK(Timed(kernel, config, every_epoch).timeline.cores == model.timeline.cores);
  }
}

}  // namespace gfsim::test::ascend
