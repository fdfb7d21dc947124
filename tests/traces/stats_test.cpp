#include "traces/stats.h"

#include <nlohmann/json.hpp>

#include "tests/harness/catch.h"
#include "tests/traces/flow/flow_program.h"
#include "traces/generate.h"

namespace gfsim::pto {

TEST_CASE("a GEMM's multiply-accumulates are the product of its three sizes, on each block") {
  const std::string trace =
      generate_trace({.kernel = "gemm", .rows = 256, .columns = 512, .depth = 1024, .blocks = 2});
  CHECK(trace_stats(*open_trace_text(trace, "t")).multiply_accumulates ==
        std::uint64_t{2} * 256 * 512 * 1024);
}

TEST_CASE("a memory's peak is the end of its highest tile as allocated, scratch included") {
  const std::array<std::int64_t, 2> physical{16, 64};
  Tile partly_valid = bytes_at(512, 8), accumulator = bytes_at(200 << 10, 1024);
  partly_valid.physical = physical;
  accumulator.type = TileType::acc;
  FlowProgram program;
  TraceStats stats;
  const auto memories_after = [&](const Record& record) {
    stats.add({&record, 1});
    return nlohmann::json::parse(stats_json(stats))["memories"];
  };
  CHECK(memories_after(program.add(Opcode::TASSIGN, {}, {bytes_at(9000, 8)})).empty());
  CHECK(memories_after(program.add(Opcode::TLOAD, {bytes_at(9000, 8)}, {partly_valid})) ==
        nlohmann::json{{"Vec", {{"peak_bytes", 512 + 1024}, {"size_bytes", 192 << 10}}}});
  const Record& with_scratch = program.add(Opcode::TMOV, {accumulator}, {});
  program.operations.back().scratch = program.keep({bytes_at(4096, 32)});
  CHECK(memories_after(with_scratch)["Vec"]["peak_bytes"] == 4096 + 32);
  CHECK_THAT(stats_text(stats), test::has("157.0%  does not fit"));
  stats.target = Target::a5;
  CHECK_THAT(stats_text(stats), test::has("size on a5") && !test::has("does not fit"));
}

}  // namespace gfsim::pto
