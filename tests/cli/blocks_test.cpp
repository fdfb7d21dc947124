#include <nlohmann/json.hpp>

#include "tests/harness/catch.h"
#include "tests/harness/files.h"

namespace gfsim::test {

TEST_CASE("blocks --json has the ports, parameters and timing of every public block") {
  const auto blocks = nlohmann::json::parse(Scratch().shell("gfsim blocks --json").out);
  std::string names;
  for (const auto& block : blocks) {
    names += block.at("name").get<std::string>() + " ";
    CHECK(!block.at("ports").empty());
    CHECK(block.at("parameters").is_array());
    CHECK(!block.at("timing").get<std::string>().empty());
  }
  CHECK_THAT(names, has("source sink observe compute pipeline queue route merge fork join barrier crossbar "
                        "memory table pool credit issue engine reorder schedule adapt cdc "));
  CHECK(blocks.at(7).at("parameters").at(0).at("choices") == nlohmann::json{"round_robin", "priority"});
}

TEST_CASE("blocks shows one block by name, and suggests the nearest") {
  const Scratch scratch;
  CHECK_THAT(scratch.shell("gfsim blocks").out, has("\ncrossbar  N inputs to M outputs"));
  CHECK_THAT(scratch.shell("gfsim blocks CDC").out, has("1 to 16; default 2") && !has("crossbar"));
  const Outcome misspelt = scratch.shell("gfsim blocks crosbar");
  CHECK(misspelt.status == 2);
  CHECK_THAT(misspelt.err, has("did you mean 'crossbar'"));
}

TEST_CASE("the manual's page on blocks is what the BlockSpecs say") {
  INFO("Make it again with: gfsim blocks --markdown > docs/blocks.md");
  CHECK(Scratch().shell("gfsim blocks --markdown").out == read_file(source_dir() / "docs/blocks.md"));
}

TEST_CASE("every example can be saved, and runs to its end on generated tokens") {
  const std::string name = GENERATE("first_pipeline", "banked_memory", "clock_bridge", "task_scheduler");
  const Outcome outcome =
      Scratch().shell("gfsim graph --example " + name + " -o graph.json && gfsim run --graph graph.json");
  CAPTURE(name, outcome.err);
  CHECK(outcome.status == 0);
}

TEST_CASE("an example does not go with a config") {
  const Outcome outcome = Scratch().shell("gfsim graph --example clock_bridge --config davinci4.toml");
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, has("give one of --example, --config and --graph"));
}

}  // namespace gfsim::test
