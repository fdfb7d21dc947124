// Runs with their views kept as text.
#pragma once

#include "reports/views/views.h"
#include "tests/reports/small_traces.h"

namespace gfsim::test {

struct Viewed {
  RecordedRun run;
  std::string file;
  Views::Written written;
};

// `file` is the member of the request to fill, or null for the text timeline.
inline Viewed viewed(TextSink* ViewRequest::* file, const std::string& trace,
                     const davinci::Config& config = {}, const Selection& selection = {},
                     bool with_path = false) {
  StringSink sink;
  ViewRequest request{.selection = selection, .timeline = file == nullptr};
  if (file != nullptr) request.*file = &sink;
  Views views(request);
  Viewed result{
      views.record(config, std::make_shared<pto::Trace>(loaded(trace)), {.meter_everything = true})};
  const Explanation explanation = with_path ? explain(result.run) : Explanation();
  result.written = views.write("title", result.run, with_path ? &explanation : nullptr);
  result.file = std::move(sink.text);
  return result;
}

// Blocks 0 to 2, whose sequence numbers are their positions.
inline std::string three_blocks(std::uint64_t seed, std::uint64_t records = 60) {
  return pto::generate_trace(
      {.kernel = "random-mixed", .records = records, .blocks = 3, .seed = seed, .interleave = true});
}

// The middle third of block 1's cycles.
inline Selection middle_of_block_1(const RecordedRun& run) {
  const Time cycles = run.result.cores.at(1).cycles;
  return {{cycles / 3, 2 * cycles / 3}, 1};
}

// With two tags, the third instruction never gets one.
inline std::string three_writes() {
  return tile_op("TEXP", {}, {1}) + tile_op("TEXP", {}, {2}) + tile_op("TEXP", {}, {3});
}

}  // namespace gfsim::test
