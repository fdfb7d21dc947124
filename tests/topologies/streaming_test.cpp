#include "tests/topologies/runs.h"
#include "tests/traces/trace_text.h"

namespace gfsim::test {

TEST_CASE("a streamed document runs as its lines do, and its hash is checked") {
  pto::Recipe recipe{.kernel = "random-dense", .records = GENERATE(as<std::uint64_t>(), 1, 9000)};
  const TimedRun lines = timed_run(default_davinci(), pto::generate_trace(recipe));
  recipe.format = pto::Format::canonical;
  const std::string document = pto::generate_trace(recipe);
  CHECK(timed_run(default_davinci(), document).timeline.cores == lines.timeline.cores);
  CHECK_THROWS_WITH(timed_run(default_davinci(), swapped(document, "block/0", "block/1")),
                    has("the records hash to"));
}

}  // namespace gfsim::test
