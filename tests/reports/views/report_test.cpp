// The data of reports, and the text timeline. tests/browser has the page itself.
#include <nlohmann/json.hpp>

#include <numeric>

#include "reports/html/timeline_data.h"
#include "tests/reports/views/view_runs.h"

namespace gfsim::test {
namespace {

nlohmann::json reported_run(const std::string& page) {
  const std::string opening = R"(id="data">)";
  const std::size_t begin = page.find(opening) + opening.size();
  return nlohmann::json::parse(page.substr(begin, page.find("</script>", begin) - begin)).at("runs").at(0);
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

TEST_CASE("the text timeline of tokens has the graph's own stages") {
  const std::string text = viewed_errands(nullptr, 2).written.timeline;
  CHECK_THAT(text, has("e: waiting for start, X: executing, c: waiting for leave, R: leave"));
  CHECK_THAT(text, has("       1 Errand           worker1         3      203  XXX"));
  // The run was stopped while the tokens were at work.
  const std::string stopped = viewed_errands(nullptr, 2, {}, 10).written.timeline;
  CHECK_THAT(stopped, has("       1 Errand           worker1         3        -   eeXXXXXXX\n"));
}

TEST_CASE("the text timeline of a long trace says what it leaves out") {
  CHECK_THAT(viewed(nullptr, mixed_blocks(0, 250, 1)).written.timeline,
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

TEST_CASE("a report's traffic adds up to the bytes that the run counted") {
  const Viewed view = viewed_errands(&ViewRequest::report, 40);
  const nlohmann::json link = reported_run(view.file).at("shown").at("traffic").at(0);
  const auto bytes = link.at("bytes").get<std::vector<double>>();
  CHECK(link.at("name") == "bus");
  CHECK(bytes.front() == 200 * link.at("binCycles").get<double>());
  CHECK(std::reduce(bytes.begin(), bytes.end()) == 40 * 200);
}

TEST_CASE("views are the same bytes however the reader cuts a trace of interleaved blocks") {
  // Gives a trace's records a few at a time.
  class CuttingReader final : public pto::Reader {
   public:
    explicit CuttingReader(std::size_t at_a_time) : at_a_time_(at_a_time) {}
    const std::string& name() const override { return source_->name(); }
    bool next(pto::Batch& batch) override {
      if (taken_ == held_.records.size()) {
        taken_ = 0;
        if (!source_->next(held_)) return false;
      }
      const auto piece =
          std::span(held_.records).subspan(taken_, std::min(at_a_time_, held_.records.size() - taken_));
      batch = {{piece.begin(), piece.end()}, held_.storage};
      taken_ += piece.size();
      return true;
    }

   private:
    std::unique_ptr<pto::Reader> source_ = pto::open_trace_text(mixed_blocks(3, 150), "trace");
    pto::Batch held_;
    std::size_t at_a_time_, taken_ = 0;
  };
  const auto views_of = [](std::size_t at_a_time) {
    StringSink report, perfetto;
    Views views({.report = &report, .perfetto = &perfetto});
    CuttingReader reader(at_a_time);
    views.write("title", analysis::record(Config(davinci::model()), reader, views.observed({}, true)));
    return report.text + perfetto.text;
  };
  CHECK((views_of(5) == views_of(450)));
}

TEST_CASE("a timeline that is over its size keeps the earliest instructions, and says how to see the rest") {
  const analysis::RecordedRun run = record_core(mixed_blocks(0, 9000, 1));
  Omissions omissions;
  const nlohmann::ordered_json timeline =
      timeline_data(select_cores(run, {}), {0, run.result.cycles}, Highlights(run), 160'000, omissions);
  CHECK(timeline.dump().size() < 160'000);
  REQUIRE(timeline.at("chunks").size() == 1);
  const Time first_left_out = run.cores[0].executed[timeline["chunks"][0].at("count")].stamps.front();
  CHECK(timeline.at("detailEnd") == first_left_out);
  CHECK_THAT(omissions.at(0), has("--cycles " + std::to_string(first_left_out) + ": shows the next"));
}

TEST_CASE("a report with too many swimlanes keeps the slowest core's, and says so") {
  std::string trace;
  for (int block = 0; block < 20; ++block) trace += tile_op("TADD", {1}, {2}, 1 + block, block);
  const Viewed view = viewed(&ViewRequest::report, trace, {"vec.count=253"});
  CHECK(reported_run(view.file).at("shown").at("timeline").at("machines").at(0) == 19);
  CHECK_THAT(view.written.notes.at(0), has("has swimlanes for 16 of 20 cores"));
}

}  // namespace gfsim::test
