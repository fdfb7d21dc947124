// Runs with their views kept as text.
#pragma once

#include <random>

#include "blocks/engine/engine.h"
#include "blocks/observe/observe.h"
#include "blocks/route/route.h"
#include "blocks/sink/sink.h"
#include "blocks/source/source.h"
#include "reports/views/views.h"
#include "tests/analysis/recorded.h"
#include "traces/generate.h"

namespace gfsim::test {

struct Viewed {
  analysis::RecordedRun run;
  std::string file;
  Views::Written written;
};

// `file` is the member of the request to fill, or null for the text timeline.
inline Viewed viewed(TextSink* ViewRequest::* file, const Config& config, const Workload& workload,
                     const Selection& selection = {}, const RunOptions& options = {},
                     bool with_path = false) {
  StringSink sink;
  ViewRequest request{.selection = selection, .timeline = file == nullptr};
  if (file != nullptr) request.*file = &sink;
  Views views(request);
  Viewed result{analysis::record(config, workload, views.observed(options, workload.is_trace()))};
  const analysis::Explanation explanation =
      with_path ? analysis::explain(result.run) : analysis::Explanation();
  result.written = views.write("title", result.run, with_path ? &explanation : nullptr);
  result.file = std::move(sink.text);
  return result;
}

// Of a trace on DavinciOO.
inline Viewed viewed(TextSink* ViewRequest::* file, const std::string& trace,
                     const std::vector<std::string>& assignments = {}, const Selection& selection = {},
                     bool with_path = false) {
  Config config(davinci::model());
  for (const std::string& assignment : assignments) config.set(assignment);
  return viewed(file, config, Workload::of_trace(trace_of(trace)), selection, {}, with_path);
}

inline std::vector<std::string> random_sizes(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<std::string> assignments;
  for (const char* key : {"frontend_width.width", "vec.count", "tma.count", "issue_queue.entries"})
    assignments.push_back(std::string(key) + "=" + std::to_string(1 + random() % 4));
  return assignments;
}

// Their sequence numbers are their positions.
inline std::string mixed_blocks(std::uint64_t seed, std::uint64_t records = 60, std::uint32_t blocks = 3) {
  return pto::generate_trace(
      {.kernel = "random-mixed", .records = records, .blocks = blocks, .seed = seed, .interleave = true});
}

// The middle third of block 1's cycles.
inline Selection middle_of_block_1(const analysis::RecordedRun& run) {
  const Time cycles = run.result.cores.at(1).cycles;
  return {{cycles / 3, 2 * cycles / 3}, 1};
}

// With two tags, the third instruction never gets one.
inline std::string three_writes() {
  return tile_op("TEXP", {}, {1}) + tile_op("TEXP", {}, {2}) + tile_op("TEXP", {}, {3});
}

struct Errand : Payload {
  Errand() : Payload("Errand") {}
  NamedField worker = add("worker", 7), cycles = add("cycles", 8), key = add("key", 64);
};

// Token i goes to worker i of 96, and takes 200 cycles there. Its `cycles` count as the bytes of a link.
inline Viewed viewed_errands(TextSink* ViewRequest::* file, std::uint64_t tokens,
                             const Selection& selection = {}, Time until = never) {
  const ModelPtr model = define_model("errands", {}, [](const System& system, const Config&) {
    const auto offered = observe(system, source<Errand>(system, {.name = "in"}).named("offered"), "seen");
    const auto lanes = route(system, offered, {.by = &Errand::worker, .outputs = 96});
    sink(system, engine(system, lanes, {.name = "worker", .price = offered[&Errand::cycles]}));
    system.description().totals.push_back({"bus", Description::Total::Kind::bytes, {"offered"}, "cycles"});
  });
  const TokenRecipe recipe{.count = tokens,
                           .ranges = {"worker=index", "cycles=200", "key=18446744073709551615"}};
  return viewed(file, Config(model), Workload::of_tokens(recipe), selection, {.until = until});
}

}  // namespace gfsim::test
