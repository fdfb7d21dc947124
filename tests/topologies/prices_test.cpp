#include "topologies/davinci/prices.h"

#include <fmt/format.h>

#include "tests/topologies/runs.h"
#include "tests/traces/trace_text.h"

namespace gfsim::test {
namespace {

std::string tile_of(const std::string& shape, const std::string& dtype = "float32",
                    const std::string& layout = "ND") {
  return fmt::format(R"({{"address":"0x0","shape":[{}],"dtype":"{}","layout":"{}"}})", shape, dtype, layout);
}

// The cycles that the instruction holds its engine, which the plain function must give too.
Time cycles_of(const std::string& opcode, const std::string& inputs, const std::string& outputs,
               const std::vector<std::string>& settings = {}) {
  Config config = default_davinci();
  for (const std::string& setting : settings) config.set(setting);
  const std::string trace =
      fmt::format(R"({{"opcode":"{}","input_tiles":[{}],"output_tiles":[{}]}})", opcode, inputs, outputs);
  const Executed at = timed_run(config, trace).timeline.cores.at(0).at(0);
  const Time held = at.stamps[stage::complete] - at.stamps[stage::start];
  REQUIRE(davinci::price(
              config, pto::decode(loaded(trace), semantics_of(config), 1).cores[0].instructions[0]) == held);
  return held;
}

const std::string kib64 = tile_of("64,256"), kib1 = tile_of("256,1");
const std::string as_frozen = "model.semantics=frozen", as_v1 = "model.price_policy=davincioo-v1";

}  // namespace

TEST_CASE("scalar prices") {
  CHECK(cycles_of("TASSIGN", "", kib64, {"scalar_cost.tassign_latency=7"}) == 7);
  CHECK(cycles_of("TASSIGN", "", kib64, {"scalar_cost.tassign_latency=0"}) == 1);
  CHECK(cycles_of("TSYNC", "", "", {"scalar_cost.unknown_latency=5", "scalar_cost.default_latency=9"}) == 5);
  CHECK(cycles_of("TSYNC", "", "", {"scalar_cost.unknown_latency=0", "scalar_cost.default_latency=9"}) == 9);
}

TEST_CASE("davincioo-v1 vector prices") {
  CHECK(cycles_of("TADD", kib1, kib64, {as_v1}) == 128 + 4);
  CHECK(cycles_of("TADD", "", tile_of("129,1")) == 2 + 4);
  CHECK(cycles_of("TMOV", kib64, kib1, {as_v1, "vec_cost.move_compute_cycles=1"}) == 2 + 1);
  CHECK(cycles_of("TROWMAX", kib64, kib1, {as_v1}) == 128 + 8 + 3);
  CHECK(cycles_of("TROWSUM", kib64, kib1, {as_v1}) == 2 + 8 + 3);
  CHECK(cycles_of("TEXP", kib64, kib64, {as_v1}) == 12);
  CHECK(cycles_of("TEXP", kib64, kib64, {as_v1, "vec_cost.unknown_latency=0"}) == 128 + 4);
}

TEST_CASE("davincioo-v1 TMA prices") {
  CHECK(cycles_of("TLOAD", kib64, kib1, {as_v1, "tma_cost.load_overhead_cycles=30"}) == 128 + 30);
  CHECK(cycles_of("TSTORE", kib1, kib64, {as_v1, "tma_cost.store_overhead_cycles=7"}) == 2 + 7);
  CHECK(cycles_of("TPREFETCH", kib64, kib64, {as_v1}) == 2);
  CHECK(cycles_of("TLOAD", "", kib64, {as_v1}) == 128);
  CHECK(cycles_of("TLOAD", "", kib64, {as_frozen}) == 1);
}

TEST_CASE("frozen takes the dtypes that the reference does not know as 32 bits") {
  CHECK(cycles_of("TLOAD", tile_of("64,256", "uint8"), "") == 32);
  CHECK(cycles_of("TLOAD", tile_of("64,256", "uint8"), "", {as_frozen}) == 128);
}

TEST_CASE("matrix prices") {
  // A is 16 KiB and B 8 KiB, and their product takes 2^18 multiply-accumulates.
  const std::string a = tile_of("64,128", "float16"), b = tile_of("128,32", "float16"), c = tile_of("64,32");
  const std::string extra = "cube_cost.accumulate_extra_cycles=5";
  CHECK(cycles_of("TMATMUL", a + "," + b, c, {extra}) == 48 + 64);
  CHECK(cycles_of("TMATMUL", a + "," + b, c, {"cube_cost.overlap_mode=true"}) == 32 + 64);
  CHECK(cycles_of("TMATMUL", tile_of("64,128", "int8") + "," + b, c) == 32 + 32);
  CHECK(cycles_of("TMATMUL_ACC", c + "," + a + "," + b, c, {extra}) == 48 + 64 + 5);
  CHECK(cycles_of("TMATMUL_ACC", a + "," + b, c, {extra}) == 48 + 64 + 5);
  CHECK(cycles_of("TMATMUL_ACC", a + "," + b, c, {extra, as_frozen}) == 16 + 5);
  const std::string scaled = a + "," + kib1 + "," + b + "," + kib1;
  CHECK(cycles_of("TMATMUL_MX", scaled, c, {extra}) == 48 + 64);
  CHECK(cycles_of("TMATMUL_MX",
                  tile_of("64,32", "float32", "inner=row_major,fractal_size=1024") + "," + scaled, c,
                  {extra}) == 48 + 64 + 5);
}

TEST_CASE("an MX product accumulates if the first of five inputs is an accumulator") {
  const std::string a = tile_of("64,128", "unknown"), b = tile_of("128,32", "unknown");
  const std::string scaled = a + "," + kib1 + "," + b + "," + kib1,
                    extra = "cube_cost.accumulate_extra_cycles=5";
  const std::string accumulator = swapped(tile_of("64,32"), "{", R"({"tile_type":"Acc",)");
  // `unknown` is float8: 12 KiB at 512 bytes a cycle, and 2^18 multiply-accumulates at 8192.
  CHECK(cycles_of("TGEMV_MX", scaled, "", {extra}) == 24 + 32);
  CHECK(cycles_of("TGEMV_MX", accumulator + "," + scaled, "", {extra}) == 24 + 32 + 5);
  CHECK(cycles_of("TGEMV_MX_ACC", scaled, "", {extra}) == 24 + 32 + 5);
  CHECK(cycles_of("TGEMV_MX_BIAS", scaled + "," + kib1, "", {extra}) == 24 + 32);
  CHECK(cycles_of("TGEMV_MX", scaled, "", {as_frozen}) == 96 + 64);
}

TEST_CASE("by default an instruction is priced by its class, on the bytes that its size names") {
  CHECK(cycles_of("TMUL", kib1 + "," + kib64, kib1) == 128 + 4);
  CHECK(cycles_of("TROWSUM", kib64, kib1) == 128 + 8 + 3);
  CHECK(cycles_of("TROWSUM", kib1 + "," + kib64, kib1) == 2 + 8 + 3);  // the second input is scratch
  CHECK(cycles_of("TRSQRT", kib1 + "," + kib64, kib1) == 4 + 12);
  for (const char* slow : {"TEXP", "TDIV", "TLOG", "TRSQRT", "TROWEXPANDDIV"})
    CHECK(cycles_of(slow, kib64, kib64) == 256 + 12);
  CHECK(cycles_of("TEXTRACT", kib64, kib1) == 2 + 4);
  CHECK(cycles_of("TINSERT", kib1, kib64) == 2 + 4);
  CHECK(cycles_of("TINTERLEAVE", kib64 + "," + kib1 + "," + kib1, kib64) == 256 + 4);  // two outputs
  CHECK(cycles_of("TSUBVIEW", kib64, kib64) == 4);
  CHECK(cycles_of("TSTORE", kib1, kib64, {"tma_cost.move_overhead_cycles=9"}) == 2);
  CHECK(cycles_of("TPREFETCH", kib64, "", {"tma_cost.move_overhead_cycles=9"}) == 128 + 9);
}

TEST_CASE("only davincioo-v1 has flat prices") {
  using enum pto::Opcode;
  const auto is_flat = [](const Config& config, pto::Opcode opcode) {
    return std::ranges::count(davinci::flat_priced_opcodes(config), opcode) > 0;
  };
  const Config config = default_davinci().with(as_v1);
  CHECK((is_flat(config, TEXP) && is_flat(config, TPREFETCH)));
  CHECK_FALSE((is_flat(config, TADD) || is_flat(config, TASSIGN)));
  CHECK_FALSE(is_flat(config.with("vec_cost.unknown_latency=0"), TEXP));
  CHECK_FALSE(is_flat(config.with("opcode.TEXP.bytes_per_cycle=128"), TEXP));
  CHECK(davinci::flat_priced_opcodes(default_davinci()).empty());
}

TEST_CASE("an opcode's table replaces the parts of its price that it gives") {
  const std::string cycles = "opcode.TEXP.cycles=13", bandwidth = "opcode.TEXP.bytes_per_cycle=128";
  for (const std::string& policy : {as_v1, std::string("model.price_policy=sized-v2")})
    CHECK(cycles_of("TEXP", kib64, kib64, {policy, cycles, bandwidth}) == 13 + 512);
  CHECK(cycles_of("TEXP", kib64, kib64, {cycles}) == 13 + 256);
  CHECK(cycles_of("TEXP", kib64, kib64, {bandwidth}) == 12 + 512);
  CHECK(cycles_of("TEXP", kib64, kib64, {cycles, "opcode.TEXP.bytes_per_cycle=0"}) == 13);
  CHECK(cycles_of("TEXP", kib64, kib64, {"opcode.TEXP.engine=cube"}) == 12 + 256);
  CHECK(cycles_of("TLOG", kib64, kib64, {cycles, bandwidth}) == 12 + 256);
  const std::string matrices = tile_of("64,128", "float16") + "," + tile_of("128,32", "float16");
  CHECK(cycles_of("TMATMUL", matrices, "", {"opcode.TMATMUL.bytes_per_cycle=1024"}) == 24 + 64);
  CHECK(cycles_of("TMATMUL", matrices, "", {"opcode.TMATMUL.cycles=5", "cube_cost.overlap_mode=true"}) ==
        48 + 5);
}

TEST_CASE("a price that overflows is an error with its line") {
  const std::string huge = tile_of("400000,400000", "int8");
  CHECK_THROWS_WITH(cycles_of("TMATMUL", huge + "," + huge, ""), has("trace:1") && has("overflows"));
}

}  // namespace gfsim::test
