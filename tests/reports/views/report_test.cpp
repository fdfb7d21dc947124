// The data of reports, and the text timeline. tests/browser has the page itself.
#include <nlohmann/json.hpp>

#include "reports/html/timeline_data.h"
#include "tests/reports/views/view_runs.h"

namespace gfsim::test {
namespace {

nlohmann::json reported_run(const std::string& page) {
  const std::string opening = R"(id="data">)";
  const std::size_t begin = page.find(opening) + opening.size();
  return nlohmann::json::parse(page.substr(begin, page.find("</script>", begin) - begin)).at("runs").at(0);
}

nlohmann::json level_named(const nlohmann::json& run, const std::string& name) {
  for (const nlohmann::json& level : run.at("shown").at("levels"))
    if (level.at("name") == name) return level;
  throw std::out_of_range(name);
}

}  // namespace

TEST_CASE("a range of cycles is A:B with either end open, and nothing else") {
  CHECK(CycleRange::parse("10:20") == CycleRange{10, 20});
  CHECK(CycleRange::parse("010:") == CycleRange{10, never});
  CHECK(CycleRange::parse(" : 20") == CycleRange{0, 20});
  for (const char* text : {"10", "10-20", "-1:5", "1:2:3", "1e3:", "0:99999999999999999999"})
    CHECK_THROWS_WITH(CycleRange::parse(text), has("needs a range such as 100:200"));
  for (const char* text : {"5:5", "9:2", ":0"}) CHECK_THROWS_WITH(CycleRange::parse(text), has("is empty"));
}

TEST_CASE("the text timeline has a letter for each cycle of a short trace") {
  const std::string text =
      viewed(nullptr, tile_op("TLOAD", {9}, {1}, 3) + tile_op("TADD", {1}, {2})).written.timeline;
  CHECK_THAT(text, has("cycles 0 to 11, 1 to a column"));
  CHECK_THAT(text, has("       0 TLOAD            tma0            0        3  XXXccR\n"));
  CHECK_THAT(text, has("       1 TADD             vec0            4        9   dddXXXXXccR\n"));
}

TEST_CASE("the text timeline of a long trace says what it leaves out") {
  CHECK_THAT(viewed(nullptr, random_trace(0, 250)).written.timeline,
             has("shows the first 200 of 250 instructions"));
  CHECK_THAT(viewed(nullptr, three_writes(), {}, {{1000, 2000}}).written.timeline,
             has("empty") && has("to 0 of 3 instructions"));
}

TEST_CASE("time bins keep their sums as they widen") {
  TimeBins bins(100, 4);
  bins.add(100, 103, 2);
  bins.add(107, 113);
  REQUIRE(std::pair(bins.width(), bins.size()) == std::pair<Time, std::size_t>(4, 4));
  CHECK(std::vector{bins[0], bins[1], bins[2], bins[3]} == std::vector{6.0, 1.0, 4.0, 1.0});
  CHECK(bins.cycles_in(3) == 1);
}

TEST_CASE("a report's occupancies are those that the run metered") {
  const Viewed view = viewed(&ViewRequest::report, three_blocks(7), random_config(7));
  const nlohmann::json run = reported_run(view.file);
  for (const Occupancy& metered : view.run.result.cores[0].occupancy) {
    CAPTURE(metered.name);
    const nlohmann::json level = level_named(run, metered.name);
    CHECK(std::abs(level.at("mean").get<double>() - view.run.result.mean_of(metered.name)) < 1e-9);
    CHECK(level.at("peak") >= metered.peak);
  }
}

TEST_CASE("a narrowed report's ROB occupancy follows from the timestamps") {
  const Viewed view = viewed(&ViewRequest::report, three_blocks(8), {}, {{10, 210}, 2});
  const nlohmann::json rob = level_named(reported_run(view.file), "rob");
  std::vector<double> over_time;
  std::vector<Time> histogram(65);
  for (Time cycle = 10; cycle < 210; ++cycle) {
    const auto held = std::ranges::count_if(view.run.cores[2].executed, [&](const davinci::Executed& at) {
      return at.stamps.front() <= cycle && cycle < at.stamps.back();
    });
    over_time.push_back(static_cast<double>(held));
    ++histogram.at(held);
  }
  CHECK(rob.at("overTime").get<std::vector<double>>() == over_time);
  CHECK(rob.at("histogram").get<std::vector<Time>>() == histogram);
}

TEST_CASE("a timeline that is over its size keeps the earliest instructions, and says how to see the rest") {
  const RecordedRun run = recorded(random_trace(0, 9000));
  Omissions omissions;
  const nlohmann::ordered_json timeline =
      timeline_data(select_cores(run, {}), run.result.config, {0, run.result.cycles},
                    Highlights(run, nullptr), 80'000, omissions);
  CHECK(timeline.dump().size() < 80'000);
  REQUIRE(timeline.at("chunks").size() == 1);
  const Time first_left_out = run.cores[0].executed[timeline["chunks"][0].at("count")].stamps.front();
  CHECK(timeline.at("detailEnd") == first_left_out);
  CHECK_THAT(omissions.at(0), has("--cycles " + std::to_string(first_left_out) + ": shows the next"));
}

TEST_CASE("a report with too many swimlanes keeps the slowest core's, and says so") {
  std::string trace;
  for (int block = 0; block < 20; ++block) trace += tile_op("TADD", {1}, {2}, 1 + block, block);
  const Viewed view = viewed(&ViewRequest::report, trace, config_with({"vec.count=253"}));
  CHECK(reported_run(view.file).at("shown").at("timeline").at("cores").at(0).at("block") == 19);
  CHECK_THAT(view.written.notes.at(0), has("has swimlanes for 16 of 20 cores"));
}

}  // namespace gfsim::test
