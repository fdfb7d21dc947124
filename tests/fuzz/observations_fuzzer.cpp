// Reference dumps and timestamp CSVs, read and then held against the softmax.
#include "oracle/compare_report.h"
#include "tests/fuzz/fuzz.h"
#include "tests/traces/trace_text.h"
#include "topologies/davinci/run.h"
#include "traces/generate.h"

using namespace gfsim;

namespace {

oracle::Observations observe_softmax() {
  davinci::Timeline timeline;
  davinci::run({}, *pto::open_trace_text(pto::generate_trace({}), "softmax"), {.listeners = {&timeline}});
  return oracle::observe(timeline, "model");
}

void check_observations(const std::string& text) {
  static const pto::Trace trace = test::loaded(pto::generate_trace({}));
  static const oracle::Observations ours = observe_softmax();
  for (const auto& theirs :
       {fuzz::unless_refused([&] { return oracle::read_dump({text, "dump"}, trace); }),
        fuzz::unless_refused([&] { return oracle::read_timestamps_csv({text, "csv"}); })}) {
    if (!theirs) continue;
    const auto comparison = fuzz::unless_refused([&] { return oracle::compare(trace, {}, ours, *theirs); });
    if (!comparison) continue;
    fuzz::insist(!comparison->matches() || theirs->rows.size() == ours.rows.size(), "a match has every row");
    oracle::comparison_text(*comparison);
    oracle::comparison_json(*comparison);
  }
}

}  // namespace

GFSIM_FUZZER(check_observations)
