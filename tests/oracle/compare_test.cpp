#include <nlohmann/json.hpp>

#include "oracle/compare_report.h"
#include "tests/oracle/observed.h"
#include "tests/traces/trace_text.h"

namespace gfsim::test {
namespace {

// The softmax, and a copy of its run in which a test plants a difference.
struct Planted : ObservedRun {
  Planted() : ObservedRun(default_davinci(), loaded(pto::generate_trace({}))), theirs(ours) {
    theirs.in_program_order = false;
  }
  oracle::Comparison compare() const { return against(theirs); }
  oracle::Observation& their(std::size_t position) { return theirs.rows.at(position); }

  oracle::Observations theirs;
};

}  // namespace

TEST_CASE("a timestamp that is off by one is found, at every stage of every instruction") {
  Planted run;
  REQUIRE(run.compare().matches());
  for (std::size_t position = 1; position < run.ours.rows.size(); ++position) {
    for (std::size_t stage = 0; stage < run.subject.stages(); ++stage) {
      const Time right = run.their(position).stamps[stage],
                 wrong = position % 2 == 0 || right == 0 ? right + 1 : right - 1;
      run.their(position).stamps[stage] = wrong;
      const oracle::Comparison comparison = run.compare();
      REQUIRE(differences_in(comparison, "timestamps") == 1);
      const oracle::Divergence& first = comparison.first.value();
      CHECK(std::tuple(first.sequence, first.stage, first.cycle) ==
            std::tuple(position, run.subject.outline->stages[stage].name, std::min(right, wrong)));
      CHECK((first.values == std::array<oracle::ComparedValue, 2>{right, wrong}));
      run.theirs = run.ours;
    }
  }
}

TEST_CASE("the first divergence is the earliest in time, and names its producers as text and JSON") {
  Planted run;
  run.theirs.name = "expected";
  run.their(4).stamps[stage::retire] += 20;  // cycle 271
  run.their(6).stamps[stage::issue] = 265;   // of TROWEXPANDSUB, which reads the load and the row maximum
  const oracle::Comparison comparison = run.compare();
  CHECK_THAT(oracle::comparison_text(comparison),
             has("MISMATCH") &&
                 has("cycle 265, stage issue, block 0, sequence 6 (TROWEXPANDSUB, trace line 7)") &&
                 has("issue: model 270, expected 265") &&
                 has("sequence 1 (TLOAD), complete: model 129, expected 129") &&
                 has("sequence 4 (TROWMAX), complete: model 269"));
  const auto json = nlohmann::json::parse(oracle::comparison_json(comparison));
  const auto& first = json.at("first_divergence");
  CHECK(json.at("match") == false);
  CHECK(first.at("stage") == "issue");
  CHECK(first.at("actual") == 270);
  CHECK(first.at("expected") == 265);
  CHECK(first.at("producers").at(1).at("sequence") == 4);
}

TEST_CASE("another opcode, engine or lane is a difference, if the stream has them") {
  Planted run;
  const auto expect = [&](const std::string& field, bool& has_column) {
    const oracle::Comparison comparison = run.compare();
    CHECK(differences_in(comparison, field + "s") == 1);
    CHECK(comparison.first.value().field == field);
    CHECK(comparison.first->sequence == 8);
    has_column = false;
    CHECK(run.compare().matches());
  };
  run.their(8).opcode = pto::Opcode::TLOG;
  CHECK(differences_in(run.compare(), "opcode counts") == 2);
  expect("opcode", run.theirs.has_opcodes);
  run.theirs.rows[8].kind = 2;
  expect("engine", run.theirs.has_engines);
  run.their(8).lane = 1;
  expect("lane", run.theirs.has_lanes);
}

TEST_CASE("a missing, doubled or foreign instruction is a difference") {
  Planted run;
  std::string theirs = "present";
  SECTION("missing") {
    run.theirs.rows.erase(run.theirs.rows.begin() + 5);
    theirs = "absent";
  }
  SECTION("doubled") { run.theirs.rows.push_back(run.ours.rows[5]); }
  SECTION("of another block") { run.theirs.rows.emplace_back(run.ours.rows[5]).block = 7; }
  const oracle::Comparison comparison = run.compare();
  CHECK(differences_in(comparison, "instructions") == 1);
  CHECK(differences_in(comparison, "timestamps") == 0);
  CHECK(comparison.first.value().sequence == 5);
  CHECK(std::get<std::string>(comparison.first->values[1]) == theirs);
  CHECK_THAT(oracle::comparison_text(comparison), has("instruction: model "));
}

TEST_CASE("a stated total that the rows do not bear out is a difference") {
  Planted run;
  (GENERATE(true, false) ? run.theirs.stated_cycles : run.theirs.stated_records) = 1213;
  CHECK(differences_in(run.compare(), "totals") == 1);
  CHECK_THAT(oracle::comparison_text(run.compare()), has("MISMATCH") && has("1213)"));
}

TEST_CASE("instructions that complete or retire in another order are counted") {
  Planted run;
  std::swap(run.their(2).stamps[stage::complete], run.their(3).stamps[stage::complete]);
  CHECK(differences_in(run.compare(), "completion order") == 2);
  CHECK(differences_in(run.compare(), "retirement order") == 0);
  std::swap(run.their(13).stamps[stage::retire], run.their(14).stamps[stage::retire]);
  CHECK(differences_in(run.compare(), "retirement order") == 2);
}

TEST_CASE("a start before the producer completes spoils that value and all that follow from it") {
  Planted run;
  run.their(8).stamps[stage::start] = run.their(6).stamps[stage::complete];
  CHECK(oracle::check_values(run.subject, run.theirs).matches());
  --run.their(8).stamps[stage::start];
  const oracle::Comparison alone = oracle::check_values(run.subject, run.theirs);
  CHECK(alone.sides[0].early_starts == 1);
  CHECK(alone.sides[0].wrong_values == 4);  // TEXP, TROWSUM, TROWEXPANDDIV and TSTORE
  CHECK(alone.first.value().sequence == 8);
  CHECK(differences_in(run.compare(), "architectural values") == 4);

  run.ours = run.theirs;
  CHECK(run.compare().matches());
  CHECK_THAT(oracle::comparison_text(run.compare()), has("1 instruction started before its data existed"));
}

TEST_CASE(
    "no value is wrong under standard semantics on random traces and configs, and some are under frozen") {
  std::uint64_t wrong_under_frozen = 0;
  for (std::uint64_t seed = 0; seed < 45; ++seed) {
    CAPTURE(seed);
    const pto::Trace trace = loaded(random_trace(seed, 300));
    const Config config = random_config(seed);
    CHECK(ObservedRun(config, trace).values().matches());
    wrong_under_frozen +=
        ObservedRun(config.with("model.semantics=frozen"), trace).values().sides[0].wrong_values;
  }
  CHECK(wrong_under_frozen > 0);
}

TEST_CASE("rows match in any order, even where sequence ids repeat") {
  const std::uint64_t period = GENERATE(1, 3, 1000);
  pto::Trace trace = loaded(pto::generate_trace({.kernel = "random-mixed", .records = 200, .blocks = 3}));
  for (auto& [block, records] : trace.blocks)
    for (pto::Record& record : records) record.sequence %= period;
  const Config config = default_davinci().with("frontend_width.width=8").with("vec.count=3");
  const ObservedRun run(config, trace);
  oracle::Observations theirs = run.ours;
  theirs.in_program_order = false;
  theirs.rows[250].stamps[stage::issue] += 1;
  std::shuffle(theirs.rows.begin(), theirs.rows.end(), std::mt19937(period));
  const oracle::Comparison comparison = run.against(theirs);
  CHECK(differences_in(comparison, "timestamps") == 1);
  CHECK(comparison.first.value().block == 1);
  CHECK(comparison.first->record.value().position == 50);
}

}  // namespace gfsim::test
