// Reference dumps and timestamp CSVs, read and then held against the softmax.
#include "backends/run/run.h"
#include "oracle/compare_report.h"
#include "tests/fuzz/fuzz.h"
#include "tests/traces/trace_text.h"
#include "topologies/davinci/model.h"
#include "traces/generate.h"

using namespace gfsim;

namespace {

void check_observations(const std::string& text) {
  static const auto trace = std::make_shared<const pto::Trace>(test::loaded(pto::generate_trace({})));
  static Timeline timeline;
  static const oracle::Subject subject(
      run(Config(davinci::model()), Workload::of_trace(trace), {.listeners = {&timeline}}), trace.get());
  static const oracle::Observations ours = oracle::observe(subject, timeline, "model");
  for (const auto& theirs :
       {fuzz::unless_refused([&] { return oracle::read_dump({text, "dump"}, subject); }),
        fuzz::unless_refused([&] { return oracle::read_timestamps_csv({text, "csv"}, subject, ours); })}) {
    if (!theirs) continue;
    const auto comparison = fuzz::unless_refused([&] { return oracle::compare(subject, ours, *theirs); });
    if (!comparison) continue;
    fuzz::insist(!comparison->matches() || theirs->rows.size() == ours.rows.size(), "a match has every row");
    oracle::comparison_text(*comparison);
    oracle::comparison_json(*comparison);
  }
}

}  // namespace

GFSIM_FUZZER(check_observations)
