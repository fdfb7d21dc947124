#include "backends/rtl/backend.h"
#include "oracle/rtl_report.h"
#include "tests/harness/files.h"
#include "tests/topologies/runs.h"
#include "topologies/davinci/chip.h"

namespace gfsim::test {
namespace {

Config four_wide(const std::string& semantics) {
  Config config = load_davinci(source_dir() / "configs/davinci4.toml");
  config.set("model.semantics=" + semantics);
  return config;
}

Workload workload_in(const std::string& path) {
  return Workload::of_trace(std::make_shared<const pto::Trace>(pto::load_trace(path)));
}

// Returns the cycles that the RTL took.
Time require_lockstep(const Config& config, const Workload& trace, bool optimized = true) {
  const oracle::RtlCheck check = oracle::check_rtl(config, trace, {.rtl = {.optimized = optimized}});
  INFO(oracle::rtl_check_text(check, ""));
  REQUIRE(check.matches());
  REQUIRE(check.comparison.has_value());
  CHECK(check.transfers > 10 * check.comparison->sides[0].records);
  return check.comparison->sides[0].cycles;
}

}  // namespace

TEST_CASE("DavinciOO's RTL keeps step on generated kernels, under both semantics", "[slow]") {
  for (const char* semantics : {"standard", "frozen"}) {
    CAPTURE(semantics);
    CHECK(require_lockstep(four_wide(semantics), workload_in(source_dir() / "traces/softmax.pto")) ==
          (std::string_view(semantics) == "frozen" ? 452 : 1211));
    for (std::uint64_t seed = 0; seed < 3; ++seed)
      require_lockstep(four_wide(semantics), workload_of(random_trace(seed, 500)));
    require_lockstep(four_wide(semantics),
                     workload_of(pto::generate_trace({.kernel = "softmax", .blocks = 3})));
  }
}

TEST_CASE("DavinciOO's RTL takes the expected cycles on the shorter real traces", "[slow]") {
  REQUIRE_SHARED_DATA();
  std::size_t cases = 0;
  for (const SharedCase& known : shared_cases()) {
    if (known.config_name != "w4" || known.standard_cycles() > 30'000) continue;
    CAPTURE(known.name);
    const Workload trace = workload_in(known.trace);
    CHECK(require_lockstep(four_wide("standard"), trace) == known.standard_cycles());
    CHECK(require_lockstep(four_wide("frozen"), trace) == known.frozen_cycles);
    ++cases;
  }
  CHECK(cases >= 10);
}

TEST_CASE("DavinciOO's RTL keeps step under random configs", "[slow]") {
  for (std::uint64_t seed = 1; seed <= 2; ++seed) {
    CAPTURE(seed);
    Config config = random_config(seed);
    if (seed == 2) config.set("model.semantics=frozen");
    require_lockstep(config, workload_of(random_trace(seed, 200)), false);
  }
}

TEST_CASE("DavinciOO's RTL keeps step with every policy, table and limit at once", "[slow]") {
  Config config = four_wide("standard");
  for (const char* setting :
       {"vec.count=2", "dispatch.policy=least_loaded", "issue_queue.policy=in_order", "completion.buses=2",
        "rob.retire_width=1", "engine.store.count=1", "opcode.TSTORE.engine=store", "opcode.TEXP.cycles=13",
        "opcode.TEXP.bytes_per_cycle=4096", "opcode.TEXP.latency=9", "opcode.TLOAD.latency=30"})
    config.set(setting);
  require_lockstep(config.with("rename.tile_bytes=1000000000"), workload_of(random_trace(0, 300)), false);
  const Workload bands = workload_of(pto::generate_trace({.kernel = "softmax", .rows = 256}));
  const Time unlimited = gfsim::run(config, bands).cycles;
  CHECK(require_lockstep(config.with("rename.tile_bytes=250000"), bands, false) > unlimited);
}

TEST_CASE("the RTL of DavinciOO cores on a chip keeps step", "[slow]") {
  Config config(davinci::chip_model());
  config.set("chip.groups=2").set("rob.entries=8").set("l2.kib=256");
  require_lockstep(config, workload_of(pto::generate_trace({.kernel = "softmax", .blocks = 3})), false);
}

TEST_CASE("the RTL alone gives the model's timestamps and statistics", "[slow]") {
  const std::string trace = random_trace(2, 400);
  const TimedRun model = timed_run(four_wide("standard"), trace);
  const TimedRun hardware = timed_run(four_wide("standard"), trace, rtl::choice());
  CHECK(hardware.result.backend.name == "rtl");
  CHECK(hardware.timeline.cores == model.timeline.cores);
  CHECK(hardware.result.cores == model.result.cores);
}

TEST_CASE("a price reaches the RTL with no new build", "[slow]") {
  const Workload trace = workload_in(source_dir() / "traces/softmax.pto");
  Config config = four_wide("standard");
  const oracle::RtlCheck before = oracle::check_rtl(config, trace);
  config.set("tma_cost.bandwidth_bytes_per_cycle=100");
  config.set("vec_cost.slow_compute_cycles=20");
  const oracle::RtlCheck after = oracle::check_rtl(config, trace);
  CHECK(after.matches());
  CHECK(after.cycles > before.cycles);
  CHECK(after.build.cache == "hit");
  CHECK(after.build.build_key == before.build.build_key);
}

}  // namespace gfsim::test
