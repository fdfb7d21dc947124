#include "reports/streamed_run.h"

#include <ranges>

#include "tests/reports/small_traces.h"

namespace gfsim::test {
namespace {

std::string interleaved_blocks(std::uint64_t seed, std::uint64_t records = 60) {
  return pto::generate_trace(
      {.kernel = "random-mixed", .records = records, .blocks = 3, .seed = seed, .interleave = true});
}

// Hands out another reader's records a few at a time.
class Dribble final : public pto::Reader {
 public:
  Dribble(const std::string& trace, std::size_t at_a_time)
      : source_(pto::open_trace_text(trace, "t")), at_a_time_(at_a_time) {}
  const std::string& name() const override { return source_->name(); }

  bool next(pto::Batch& batch) override {
    while (left_.empty()) {
      if (!source_->next(whole_)) return false;
      left_ = whole_.records;
    }
    const auto part = left_.first(std::min(at_a_time_, left_.size()));
    batch = {{part.begin(), part.end()}, whole_.storage};
    left_ = left_.subspan(part.size());
    return true;
  }

 private:
  std::unique_ptr<pto::Reader> source_;
  std::size_t at_a_time_;
  pto::Batch whole_;
  std::span<const pto::Record> left_;
};

}  // namespace

TEST_CASE("recording while reading gives the run that recording from memory does") {
  const std::string trace = interleaved_blocks(1, 200);
  Dribble reader(trace, 7);
  const RecordedRun streamed = record_stream(random_config(1), reader),
                    whole = recorded(trace, random_config(1));
  CHECK(streamed.result.cores == whole.result.cores);
  REQUIRE(streamed.cores.size() == 3);
  for (std::size_t i = 0; i < 3; ++i) {
    CHECK(streamed.cores[i].executed == whole.cores[i].executed);
    CHECK(streamed.cores[i].prices == whole.cores[i].prices);
  }
}

TEST_CASE("a run that keeps no program has the same prices and producers") {
  const std::string trace = interleaved_blocks(3, 4000);
  const RecordedRun whole = recorded(trace, {}),
                    lean = record_stream({}, *pto::open_trace_text(trace, "t"), {}, Keep::prices);
  CHECK(lean.program.cores.empty());
  REQUIRE(lean.cores.size() == 3);
  for (std::size_t i = 0; i < 3; ++i) {
    CHECK(lean.cores[i].prices == whole.cores[i].prices);
    CHECK(std::ranges::all_of(
        std::views::iota(std::size_t{0}, whole.cores[i].records.size()), [&](std::size_t at) {
          return std::ranges::equal(lean.cores[i].producers.of(at), whole.cores[i].producers.of(at));
        }));
  }
}

TEST_CASE("bad input late in a trace that is being recorded is the error, and no shorter run") {
  const std::string trace = repeated(tile_op("TADD", {1}, {1}), 9000) + tile_op("TNOPE");
  CHECK_THROWS_WITH(record_stream({}, *pto::open_trace_text(trace, "t")), has("t:9001") && has("TNOPE"));
}

}  // namespace gfsim::test
