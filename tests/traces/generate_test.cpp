#include "traces/generate.h"

#include <set>

#include "support/sha256.h"
#include "tests/harness/catch.h"
#include "tests/harness/files.h"
#include "tests/traces/followed_flow.h"
#include "tests/traces/trace_text.h"
#include "traces/stats.h"

using namespace gfsim;
using test::has;

namespace {

pto::TraceStats stats_of(const pto::Recipe& recipe) {
  return pto::trace_stats(*pto::open_trace_text(pto::generate_trace(recipe), "t"));
}

std::uint64_t multiply_adds(const pto::Recipe& recipe) {
  std::uint64_t total = 0;
  const pto::Trace trace = test::loaded(pto::generate_trace(recipe));
  for (const pto::Record& record : trace.blocks.at(0)) {
    if (engine_of(record.operation->opcode) != pto::EngineKind::cube) continue;
    const auto operands = record.operation->inputs.last(2);
    REQUIRE(operands[0]->shape[1] == operands[1]->shape[0]);
    total += operands[0]->elements * static_cast<std::uint64_t>(operands[1]->shape[1]);
  }
  return total;
}

std::vector<std::set<std::uint32_t>> producers_of_each(const pto::Recipe& recipe) {
  std::vector<std::set<std::uint32_t>> all;
  test::FollowedFlow pass(pto::Semantics::standard, 4096);
  const pto::Trace trace = test::loaded(pto::generate_trace(recipe));
  for (const pto::Record& record : trace.blocks.at(0)) {
    pass.next(record);
    all.push_back(pass.producers);
  }
  return all;
}

}  // namespace

TEST_CASE("the shipped softmax is what the generator writes") {
  CHECK(test::read_file(test::source_dir() / "traces/softmax.pto") ==
        pto::generate_trace({.kernel = "softmax"}));
}

TEST_CASE("the softmax is the reference's fixture but for where its matrices lie") {
  REQUIRE_SHARED_DATA();
  const auto ours = test::split(pto::generate_trace({}), '\n');
  const auto theirs = test::split(test::read_file(test::shared_data() / "traces/softmax.pto.trace"), '\n');
  const auto without_global_address = [](std::string line) {
    const std::size_t global_shape = line.find(R"(","shape":[1,1,1,)");
    return global_shape == std::string::npos ? line : line.erase(global_shape - 12, 12);
  };
  REQUIRE(ours.size() == theirs.size());
  for (std::size_t i = 0; i < ours.size(); ++i)
    CHECK(without_global_address(ours[i]) == without_global_address(theirs[i]));
}

TEST_CASE("kernels of odd sizes do exactly their work") {
  const pto::Recipe gemm{.kernel = "gemm", .rows = 130, .columns = 300, .depth = 333};
  CHECK(multiply_adds(gemm) == 130 * 300 * 333);
  CHECK(stats_of(gemm).stored_bytes == 130 * 300 * 4);
  const pto::Recipe attention{.kernel = "flash-attention", .rows = 130, .columns = 300, .depth = 80};
  CHECK(multiply_adds(attention) == 2 * 130 * 300 * 80);
  CHECK(stats_of(attention).stored_bytes == 130 * 80 * 4);
  const pto::TraceStats softmax = stats_of({.kernel = "softmax", .rows = 100, .columns = 999, .blocks = 3});
  CHECK(softmax.loaded_bytes == 3 * 100 * 999 * 4);
  CHECK(softmax.stored_bytes == softmax.loaded_bytes);
  CHECK(stats_of({.kernel = "layernorm", .rows = 100, .columns = 999}).loaded_bytes == (100 + 2) * 999 * 4);
}

TEST_CASE("a kernel has the same data flow in every dialect") {
  pto::Recipe recipe{.kernel = GENERATE("softmax", "layernorm", "gemm", "flash-attention"), .records = 400};
  const auto with_offsets = producers_of_each(recipe);
  recipe.dialect = GENERATE(pto::Dialect::tile_types, pto::Dialect::host_pointers);
  CHECK(producers_of_each(recipe) == with_offsets);
}

TEST_CASE("interleaving reorders the same records, of which each block has as many as asked for") {
  for (const std::string& kernel : pto::kernel_names()) {
    pto::Recipe recipe{.kernel = kernel, .records = 101, .blocks = 3};
    const auto joined = test::split(pto::generate_trace(recipe), '\n');
    recipe.interleave = true;
    const auto interleaved = test::split(pto::generate_trace(recipe), '\n');
    CHECK(stats_of(recipe).block_records ==
          std::map<std::uint32_t, std::uint64_t>{{0, 101}, {1, 101}, {2, 101}});
    CHECK(joined != interleaved);
    CHECK(std::multiset(joined.begin(), joined.end()) ==
          std::multiset(interleaved.begin(), interleaved.end()));
  }
}

TEST_CASE("a random trace depends on its seed alone, whatever the compiler") {
  std::string all;
  for (const char* kernel : {"random-dense", "random-mixed", "random-wild", "random-scattered"}) {
    all += pto::generate_trace({.kernel = kernel, .records = 200, .seed = 5});
    CHECK(pto::generate_trace({.kernel = kernel, .records = 9, .seed = 6}) !=
          pto::generate_trace({.kernel = kernel, .records = 9, .seed = 5}));
  }
  CHECK(sha256(all).substr(0, 16) == "1868c4dfb5e3c95d");
}

TEST_CASE("a wild trace has every opcode and dtype, and faults") {
  const pto::TraceStats stats = stats_of({.kernel = "random-wild", .records = 4000});
  CHECK(std::ranges::count(stats.opcode_counts, 0U) == 0);
  CHECK(std::ranges::count(stats.dtype_counts, 0U) == 0);
  CHECK(stats.faults > 0);
}

TEST_CASE("a recipe that makes no sense is refused") {
  CHECK_THROWS_WITH(stats_of({.kernel = "gem"}), has("did you mean 'gemm'?"));
  CHECK_THROWS_WITH(stats_of({.kernel = "softmax", .depth = 4}), has("softmax has no --depth"));
  CHECK_THROWS_WITH(stats_of({.rows = 1 << 21}), has("--rows must be from 1 to 1048576"));
  CHECK_THROWS_WITH(stats_of({.blocks = 0}), has("--blocks must be from 1 to 4096"));
}
