#include <catch2/catch.hpp>

#include "analysis/explain.h"
#include "support/resources.h"
#include "topologies/davinci/model.h"

namespace gfsim::analysis {
namespace {

TEST_CASE("the softmax is recorded with a path that adds up") {
  const Config config = Config(davinci::model()).with("frontend_width.width=4");
  const RecordedRun run = record(config, *pto::open_trace(local_or_shipped("softmax.pto", "traces")));
  CHECK(run.result.cycles == 1211);
  Time sum = 0;
  for (const auto& [cause, cycles] : run.path.causes) sum += cycles;
  CHECK(sum == 1211);
  Explanation explanation = explain(run);
  add_what_ifs(explanation, run, prebuilt);
  CHECK(explanation.what_ifs.at(0).cycles == 955);
  CHECK_THAT(explanation.verdict, Catch::StartsWith("dependency-bound"));
}

}  // namespace
}  // namespace gfsim::analysis
