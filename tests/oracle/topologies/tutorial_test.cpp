#include "backends/graph/file.h"
#include "backends/graph/run.h"
#include "sim/graph_json.h"
#include "tests/harness/catch.h"
#include "tests/harness/files.h"
#include "topologies/examples/first_pipeline.h"

namespace gfsim::test {

TEST_CASE("the tutorial's program runs as it says") {
  const Scratch scratch;
  const std::string path = scratch.path("amplifier.json");

  const System system("amplifier");
  examples::first_pipeline(system, {.width = 2, .gain = 5});
  const FrozenGraph graph = system.freeze();

  const auto tokens = generate_tokens(graph, {.count = 1000});
  const GraphResult result = run_graph(prebuilt(graph), *tokens);
  save_graph(*graph, path);

  CHECK_THAT(read_file(source_dir() / "docs/topologies.md"),
             has("`result.cycles` is " + std::to_string(result.cycles) + ":"));
  CHECK(fingerprint(*load_graph(path)) == fingerprint(*graph));
}

TEST_CASE("the tutorial's code is the first example and the program above") {
  const std::string page = read_file(source_dir() / "docs/topologies.md"), opening = "```cpp\n";
  std::vector<std::string> listings;
  for (std::size_t at = page.find(opening); at != std::string::npos; at = page.find(opening, at)) {
    at += opening.size();
    listings.push_back(page.substr(at, page.find("```", at) - at));
  }
  REQUIRE(listings.size() == 2);
  CHECK(listings[0] == read_file(source_dir() / "topologies/examples/first_pipeline.h"));
  CHECK_THAT(read_file(source_dir() / "tests/oracle/topologies/tutorial_test.cpp"), has(listings[1]));
}

}  // namespace gfsim::test
