#include "analysis/diff/regression_limit.h"
#include "reports/diff/report.h"
#include "tests/analysis/recorded.h"
#include "tests/harness/catch.h"
#include "tests/harness/files.h"
#include "topologies/davinci/model.h"
#include "traces/generate.h"

namespace gfsim::test {
namespace {

using analysis::ConfigChange, analysis::CountChange, analysis::Diff, analysis::InstructionChange;
using Change = InstructionChange::Kind;

Config core_with(const std::vector<std::string>& assignments) {
  Config config(davinci::model());
  for (const std::string& assignment : assignments) config.set(assignment);
  return config;
}

analysis::RecordedRun record_of(const std::string& trace, const Config& config = core_with({})) {
  return analysis::record(config, *pto::open_trace_text(trace, "kernel"));
}

std::string random_kernel(std::uint64_t seed, std::uint64_t records) {
  return pto::generate_trace({.kernel = "random-dense", .records = records, .seed = seed});
}

std::string joined_lines(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + "\n";
  return text;
}

const std::string slow_load = tile_op("TLOAD", {1}, {2}, 500);

}  // namespace

TEST_CASE("diff blames a matmul widened to fp32, and not a TADD inserted off the critical path") {
  const Config config = core_with(
      {GENERATE("frontend_width.width=1", "frontend_width.width=4"), "model.price_policy=davincioo-v1"});
  const std::string original = pto::generate_trace({.kernel = "flash-attention"});
  const analysis::RecordedRun before = record_of(original, config);
  std::vector<std::string> lines = split(original, '\n');
  const auto run_lines = [&] { return record_of(joined_lines(lines), config); };
  constexpr std::uint32_t place = 100;
  lines.insert(lines.begin() + place, tile_op("TADD", {70, 71}, {72}));
  REQUIRE(run_lines().result.cycles == before.result.cycles);
  std::string& matmul =
      *std::ranges::find_if(lines, [](const std::string& line) { return line.find("TMATMUL") != line.npos; });
  matmul.replace(matmul.find("float16"), 7, "float32");

  const Diff result = diff(before, run_lines());
  INFO(diff_text(result));
  REQUIRE(result.critical.size() == 1);
  CHECK(group_title(result.critical[0]) == "1 changed TMATMUL");
  CHECK(result.critical[0].detail == "input 0 float16[128x128] -> float32[128x128]");
  CHECK(result.critical[0].path_cycles == 64);  // 32 KiB more, at 512 bytes a cycle
  REQUIRE(result.hidden.size() == 1);
  CHECK(group_title(result.hidden[0]) == "1 inserted TADD");
  CHECK(result.hidden[0].first.position == place);
  CHECK(result.hidden[0].hidden_cycles == 5);
  CHECK_THAT(result.verdict, has("slower") && has("TMATMUL") && !has("TADD"));
}

TEST_CASE("a deleted line is blamed for all that it changes, also where that makes the kernel slower",
          "[slow]") {
  const Config config = core_with({"model.price_policy=davincioo-v1"});
  const std::vector<std::string> lines = split(pto::generate_trace({.kernel = "flash-attention"}), '\n');
  const analysis::RecordedRun before = record_of(joined_lines(lines), config);
  std::size_t slower = 0;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    CAPTURE(line);
    std::vector<std::string> fewer = lines;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(line));
    const Diff result = diff(before, record_of(joined_lines(fewer), config));
    CHECK(result.other_cycles == 0);
    if (result.added_cycles() == 0) continue;
    slower += result.added_cycles() > 0 ? 1 : 0;
    REQUIRE(result.critical.size() == 1);
    CHECK(result.critical[0].kind == Change::removed);
    CHECK(result.critical[0].path_cycles == result.added_cycles());
  }
  CHECK(slower > 0);
}

TEST_CASE("each of a few changes is measured, with the instructions that read from it") {
  const std::string store = tile_op("TSTORE", {2}, {9}, 500);
  const Diff result =
      diff(record_of(slow_load + tile_op("TEXP", {2}, {2}, 10) + store),
           record_of(slow_load + tile_op("TADD", {2}, {3}, 500) + tile_op("TSTORE", {3}, {9}, 700)));
  INFO(diff_text(result));
  CHECK(result.measured);
  CHECK(result.other_cycles == 0);
  CHECK_THAT(result.verdict, has("1 inserted TADD"));
}

TEST_CASE("an instruction inserted into the chain costs its price, and removing it saves as much") {
  const std::string store = tile_op("TSTORE", {2}, {9}, 500);
  const analysis::RecordedRun plain = record_of(slow_load + store),
                              longer = record_of(slow_load + tile_op("TADD", {2}, {2}, 500) + store);
  const Diff forward = diff(plain, longer), backward = diff(longer, plain);
  REQUIRE(forward.changes.size() == 1);
  REQUIRE(backward.changes.size() == 1);
  CHECK(forward.changes[0].kind == Change::inserted);
  CHECK(forward.changes[0].path_cycles == 504 + 1);
  CHECK(forward.other_cycles == 0);
  CHECK(backward.changes[0].kind == Change::removed);
  CHECK(backward.verdict ==
        "faster by 505 cycles (-33.5%); the largest share is 1 removed TADD on the critical path (-505)");
}

TEST_CASE("an instruction that now reads another's result is blamed for the wait") {
  const Diff result = diff(record_of(slow_load + tile_op("TADD", {3}, {4}, 300)),
                           record_of(slow_load + tile_op("TADD", {2}, {4}, 300)));
  REQUIRE(result.critical.size() == 1);
  CHECK(group_title(result.critical[0]) == "1 rewired TADD");
  CHECK(result.critical[0].path_cycles == result.added_cycles());
}

TEST_CASE("an instruction that grows onto the critical path is blamed only for what its slack did not hide") {
  const analysis::RecordedRun small = record_of(slow_load + tile_op("TADD", {}, {4}, 100)),
                              large = record_of(slow_load + tile_op("TADD", {}, {4}, 700));
  const InstructionChange grown = diff(small, large).changes.at(0), shrunk = diff(large, small).changes.at(0);
  CHECK(grown.path_cycles == 1 + 704 - 500);
  CHECK(grown.hidden_cycles == 600 - grown.path_cycles);
  CHECK(shrunk.path_cycles == -grown.path_cycles);
}

TEST_CASE("work added to a core that is not the slowest, or on a new core, is hidden") {
  const Diff result =
      diff(record_of(slow_load + tile_op("TADD", {}, {1}, 10, 1)),
           record_of(slow_load + tile_op("TADD", {}, {1}, 90, 1) + tile_op("TEXP", {}, {}, 1, 2)));
  CHECK(result.verdict == "no change: both take 503 cycles");
  CHECK(result.critical.empty());
  CHECK_THAT(diff_text(result),
             has("+80  1 changed TADD (block 1,") && has("+12  1 inserted TEXP (block 2,"));
}

TEST_CASE("the same kernel in another address dialect has no changes") {
  const Diff result =
      diff(record_of(pto::generate_trace({.kernel = "gemm"})),
           record_of(pto::generate_trace({.kernel = "gemm", .dialect = pto::Dialect::host_pointers})));
  CHECK(result.changes.empty());
  CHECK(result.unchanged == result.before.records);
}

TEST_CASE("each config key that differs is simulated alone") {
  const std::string trace = pto::generate_trace({.kernel = "flash-attention"});
  const std::vector<std::string> settings{"model.price_policy=davincioo-v1", "frontend_width.width=4",
                                          "rob.entries=512", "cube_cost.macs_per_cycle_fp16=1024"};
  const Diff result = diff(record_of(trace), record_of(trace, core_with(settings)));
  REQUIRE(result.config.size() == settings.size());
  for (const ConfigChange& change : result.config)
    CHECK(change.cycles_alone ==
          record_of(trace, core_with({change.key + "=" + change.after})).result.cycles);
  CHECK_THAT(result.verdict, has("slower") && has("cube_cost.macs_per_cycle_fp16 4096 -> 1024"));
  CHECK(result.critical.at(0).kind == Change::repriced);
}

TEST_CASE("between random runs every instruction is accounted for, and the causes add up to the difference") {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const Diff result =
        diff(record_of(random_kernel(seed, 200), core_with({"rob.entries=" + std::to_string(4 + 9 * seed)})),
             record_of(random_kernel(seed + 3 * (seed % 2), 260), core_with({"vec.count=2"})));
    std::int64_t by_cause = 0, by_change = result.other_cycles;
    std::uint64_t before = result.unchanged, after = result.unchanged;
    for (const CountChange& cause : result.causes)
      by_cause += static_cast<std::int64_t>(cause.after - cause.before);
    for (const InstructionChange& change : result.changes) {
      by_change += change.path_cycles;
      before += change.before ? 1 : 0;
      after += change.after ? 1 : 0;
    }
    CHECK(by_cause == result.added_cycles());
    CHECK(by_change == result.added_cycles());
    CHECK((before == 200 && after == 260));
  }
}

TEST_CASE("a regression limit is exact, and needs a unit") {
  CHECK(analysis::RegressionLimit("2%").most_cycles(1000) == 1020);
  CHECK(analysis::RegressionLimit("2%").most_cycles(49) == 49);
  CHECK(analysis::RegressionLimit(" 0.7 % ").most_cycles(1000) == 1007);
  CHECK(analysis::RegressionLimit(".5%").most_cycles(1000) == 1005);
  CHECK(analysis::RegressionLimit("100 cycles").most_cycles(1000) == 1100);
  CHECK(analysis::RegressionLimit("0").most_cycles(1000) == 1000);
  CHECK_THROWS_WITH(analysis::RegressionLimit("2"), has("2% or 2cycles"));
  for (const char* text :
       {"", "%", "-2%", "2,5%", "1.2.3%", "nan%", "2%%", "1.5cycles", "99999999999999999999%"})
    CHECK_THROWS_WITH(analysis::RegressionLimit(text), has("a regression limit is"));
}

}  // namespace gfsim::test
