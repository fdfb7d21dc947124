#include "tests/harness/catch.h"
#include "tests/harness/files.h"
#include "tests/topologies/random_config.h"

namespace gfsim::test {
namespace {

Config config_of(const std::string& toml) { return Config::parse(toml, "c.toml", {&davinci::model(), 1}); }

}  // namespace

TEST_CASE("a config means what TOML says") {
  const Config expected = default_davinci().set("rob.entries", 4096);
  for (const char* toml :
       {"[rob]\nentries = 4_096", "[rob]\r\nentries=0x1000 # big\r\n", "rob.entries = 4096",
        "rob = {entries = 4096}", "\xef\xbb\xbf[\"rob\"]\n\t'entries' = +4096"}) {
    CHECK(config_of(toml) == expected);
  }
  CHECK(default_davinci().with(" rob.entries = 0x1000") == expected);
}

TEST_CASE("width sets only those widths that are not given, in any order") {
  const Config config =
      config_of("[frontend_width]\nwidth = 4\nfetch_width = 2").with("frontend_width.width=8");
  CHECK(config["frontend_width.fetch_width"] == 2);
  CHECK(config["frontend_width.rename_width"] == 8);
}

TEST_CASE("a bad size is an error with the line and the range") {
  for (const char* value : {"\"64\"", "0", "-1", "1.5", "64.0", "true", "[64]", "16385", "{a = 1}"}) {
    CHECK_THROWS_WITH(config_of(std::string("\n[rob]\nentries = ") + value),
                      has("c.toml:3: rob.entries must be a whole number from 1 to 16384"));
    CHECK_THROWS_WITH(default_davinci().set(std::string("rob.entries=") + value), has("from 1 to 16384"));
  }
  CHECK_THROWS_WITH(config_of("cube_cost.overlap_mode = 2"), has("true or false"));
  CHECK_THROWS_WITH(config_of("model.semantics = 'frzen'"), has("\"standard\" or \"frozen\""));
  CHECK_THROWS_WITH(config_of("[rob]\nentries = 1\nentries = 2"), has("c.toml:3: not valid TOML"));
  CHECK_THROWS_WITH(default_davinci().set("rob.entries"), has("KEY=VALUE"));
  CHECK_THROWS_WITH(default_davinci().set("rob.entries=8\nother=1"), has("from 1 to 16384"));
}

TEST_CASE("an unknown table or key suggests the nearest") {
  CHECK_THROWS_WITH(config_of("\n[rbo]\nentries = 8"), has("c.toml:2") && has("did you mean 'rob'"));
  CHECK_THROWS_WITH(config_of("[rob]\nentires = 8"), has("c.toml:2") && has("'rob.entries'"));
  CHECK_THROWS_WITH(config_of("tile_tags = 8"), has("'rename.tile_tags'"));
  CHECK_THROWS_WITH(config_of("[[rob]]\nentries = 8"), has("write [rob] once"));
}

TEST_CASE("a file that is no config is named for what it is") {
  const Scratch scratch;
  const auto load = [&](const std::string& text) { return load_davinci(scratch.write("c", text)); };
  CHECK_THROWS_WITH(load(""), has("empty"));
  CHECK_THROWS_WITH(load("{\"opcode\":\"TADD\"}" + std::string(100000, '\n')), has("swapped"));
  CHECK_THROWS_WITH(load(std::string(100000, '#')), has("limit"));
  CHECK(load("# only a comment") == default_davinci());
}

TEST_CASE("changing a key that has no effect is mentioned") {
  const Config config = default_davinci().with("vec_cost.unknown_latency=5");
  REQUIRE(config.notes().size() == 1);
  CHECK_THAT(config.notes()[0], has("vec_cost.unknown_latency has no effect"));
  CHECK(config.with("model.price_policy=davincioo-v1").notes().empty());
  CHECK(config_of("cube_cost.unknown_latency = 72").notes().empty());
}

TEST_CASE("a printed config loads as the same machine") {
  for (const Config& config : {random_config(1), random_config(2), config_of("frontend_width.width = 4")}) {
    CHECK(config_of(config.to_toml()).with("frontend_width.width=2") ==
          config.with("frontend_width.width=2"));
    CHECK(config_of(config.to_toml()) == config);
  }
}

}  // namespace gfsim::test
