#include "topologies/ascend/model.h"

#include "topologies/ascend/keys.h"
#include "topologies/ascend/memory.h"
#include "topologies/ascend/topology.h"
#include "topologies/ascend/vector_prices.h"

namespace gfsim::ascend {
namespace {

std::vector<KeySpec> all_keys() {
  const auto cycles = [](const char* name, Word initial, const char* help) {
    return KeySpec::number(name, initial, 0, most_cycles, help);
  };
  const auto size = [](const char* name, Word initial, const char* help) {
    return KeySpec::number(name, initial, 1, 65'536, help);
  };
  std::vector<KeySpec> keys{
      KeySpec::number("chip.groups", 24, 1, 48,
                      "Groups of one cube core and two vector cores. Sourced: Huawei's platform file"),
      KeySpec::flag("launch.included", true,
                    "Whether the time is that of a whole launch, and not of a task on its core"),
      cycles("launch.cycles", 11'501, "What a launch of several blocks takes beyond its cores' time. Fitted"),
      cycles("launch.block_cycles", 884,
             "From a block's being given to a core until its first instruction. Fitted"),
      KeySpec::number("unit.queue", 32, 1, 1024,
                      "Places before each pipe. Sourced for MTE1: Ascend C's best practices"),
      KeySpec::number(
          "unit.window", 10, 1, 256,
          "With no flags, how many instructions can overlap. It stands for the compiler's flags. Fitted"),
      cycles("unit.signal_cycles", 596, "From a signal's being sent until another core sees it. Fitted"),
      cycles("unit.scalar_read_cycles", 39,
             "For the scalar unit to fetch a value from the vector pipe, as TROWEXPAND does for each row. "
             "Fitted"),
      cycles("unit.vector_overlap_cycles", 5,
             "How many of a vector instruction's fixed cycles the next one overlaps. Fitted"),
      cycles("cube.fixed_cycles", 12,
             "What a product takes beyond a cycle for each 16 x 16 x 16. Sourced: pto-isa's GEMM profile"),
      cycles("mte1.fixed_cycles", 46, "Of a move from L1 to L0. Sourced: pto-isa's GEMM profile"),
      size("mte1.left_bytes", 256, "Bytes a cycle into L0A. Sourced: Huawei's tables for one core"),
      size("mte1.right_bytes", 128, "Bytes a cycle into the others. Sourced: Huawei's tables for one core"),
      cycles("move.fixed_cycles", 18, "Of any other move within a core. Assumed: as for stores from L0C"),
      size("move.bytes", 128, "Bytes a cycle of such a move. Assumed likewise"),
      cycles("mte2.cube_latency", 206,
             "Cycles from a load's end to its data, on a cube core. Sourced: Huawei's tables for one core"),
      cycles("mte2.vector_latency", 193, "The same on a vector core. Sourced likewise"),
      size("mte3.bytes", 64, "Bytes a cycle that MTE3 stores. Sourced: Huawei's platform file"),
      cycles("mte3.latency", 88,
             "Cycles until such a store is complete. Sourced: Huawei's tables for one core"),
      size("fix.bytes", 86, "Bytes a cycle that FIX stores. Sourced: Huawei's platform file"),
      cycles("fix.latency", 18,
             "Cycles until such a store is complete. Sourced: Huawei's tables for one core"),
      size("memory.ub_kib", 192,
           "A vector core's Vec. Sourced, as are the next four: Huawei's platform file"),
      size("memory.l1_kib", 512, "A cube core's Mat. Sourced"),
      size("memory.l0a_kib", 64, "Its Left. Sourced"),
      size("memory.l0b_kib", 64, "Its Right. Sourced"),
      size("memory.l0c_kib", 128, "Its Acc. Sourced")};
  for (const std::vector<KeySpec>& more : {memory_keys(), vector_price_keys()})
    keys.insert(keys.end(), more.begin(), more.end());
  return keys;
}

}  // namespace

const ModelPtr& model() {
  static const ModelPtr chip = define_model("ascend", all_keys(), topology);
  return chip;
}

}  // namespace gfsim::ascend
