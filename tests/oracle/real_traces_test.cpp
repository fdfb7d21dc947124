#include "oracle/compare_report.h"
#include "tests/harness/files.h"
#include "tests/oracle/observed.h"

namespace gfsim::test {
namespace {

pto::Trace real_trace(const std::string& name) {
  return pto::load_trace(shared_data() / "traces" / (name + ".pto.trace.zst"));
}

void check_all_cases(pto::Semantics semantics) {
  const bool frozen = semantics == pto::Semantics::frozen;
  const std::vector<SharedCase> cases = shared_cases();
  REQUIRE(cases.size() >= 117);
  for (const SharedCase& one : cases) {
    const auto config = load_davinci(one.config).set("model.semantics", static_cast<unsigned>(semantics));
    const ObservedRun run(config, pto::load_trace(one.trace));
    const oracle::Comparison comparison =
        run.against(frozen ? oracle::read_dump(InputFile(one.reference), run.subject)
                           : oracle::read_timestamps_csv(InputFile(one.standard), run.subject, run.ours));
    INFO(one.name << " on " << one.config_name << "\n" << oracle::comparison_text(comparison));
    CHECK(comparison.matches());
    CHECK(comparison.sides[0].records == one.records);
    CHECK(comparison.sides[0].cycles == (frozen ? one.frozen_cycles : one.standard_cycles()));
    if (!frozen) CHECK(comparison.sides[0].wrong_values == 0);
  }
}

}  // namespace

TEST_CASE("under frozen semantics every timestamp of every real case equals the reference's") {
  REQUIRE_SHARED_DATA();
  check_all_cases(pto::Semantics::frozen);
}

TEST_CASE("under standard semantics every timestamp of every real case is as expected") {
  REQUIRE_SHARED_DATA();
  check_all_cases(pto::Semantics::standard);
}

TEST_CASE("the address dialects of a real kernel give the same timestamps under standard semantics") {
  REQUIRE_SHARED_DATA();
  for (const auto& [plain, dialect] : {std::pair{"gemm_256x512x512", "_tiletype"},
                                       {"gemm_256x512x512", "_hostptr"},
                                       {"flash_attn_128x1024", "_tiletype"}}) {
    const pto::Trace trace = real_trace(plain), other = real_trace(std::string(plain) + dialect);
    for (const char* name : {"w1.toml", "w4.toml", "wide.toml", "tight.toml"}) {
      CAPTURE(plain, dialect, name);
      const auto config = load_davinci(shared_data() / "configs" / name);
      CHECK(ObservedRun(config, trace).against(ObservedRun(config, other).ours).matches());
    }
  }
}

TEST_CASE("the value check fails on a frozen run of flash attention with host pointers") {
  REQUIRE_SHARED_DATA();
  const pto::Trace trace = real_trace("demo_flash_attention_hostptr");
  const Config standard = default_davinci(), frozen = standard.with("model.semantics=frozen");
  CHECK(ObservedRun(standard, trace).values().matches());
  const oracle::Comparison comparison = ObservedRun(frozen, trace).values();
  CHECK_FALSE(comparison.matches());
  REQUIRE(comparison.first);
  CHECK(std::ranges::any_of(comparison.first->producers, [&](const oracle::ProducerTimes& producer) {
    return producer.complete[0] > comparison.first->cycle;
  }));
}

}  // namespace gfsim::test
