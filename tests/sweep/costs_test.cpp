#include "sweep/ranking/costs.h"

#include "tests/harness/catch.h"
#include "tests/harness/files.h"
#include "tests/sweep/studies.h"

namespace gfsim::test {
namespace {

// Of one vec lane and a ROB of 64.
double cost_in_file(const std::string& name, const std::string& contents) {
  const Scratch scratch;
  sweep::Costs costs;
  costs.load(scratch.write(name, contents), default_core());
  return costs.of(default_core());
}

}  // namespace

TEST_CASE("costs in TOML count keys that are not varied, and products of keys") {
  CHECK(cost_in_file("c.toml", "[vec]\ncount = 0.1\n[rob]\nentries = 2") == 128.1);
  CHECK(cost_in_file("c.toml", "[costs]\n\"vec.count\" = 0.1\nrob.entries = 2") == 128.1);
  CHECK(cost_in_file("c.toml",
                     "\"rob.entries * issue_queue.entries\" = 0.5\n\"rob.entries*rob.entries\" = 1") ==
        256 + 4096);
  CHECK_THROWS_WITH(cost_in_file("c.toml", "\nvec.cuont = 1"), has("c.toml:2: unknown config key"));
  CHECK_THROWS_WITH(cost_in_file("c.toml", "vec.count = -1"), has("from 0 up"));
  CHECK_THROWS_WITH(cost_in_file("c.toml", "model.semantics = 1"), has("takes a word"));
  CHECK_THROWS_WITH(cost_in_file("c.toml", "# none"), has("has no costs"));
}

TEST_CASE("a table of costs gives the same, however a spreadsheet saved it") {
  const std::string table =
      GENERATE(as<std::string>(), "vec.count,4.5\nrob.entries,0.0625\n",
               "key,count,cost\nvec.count,1,4.5\nrob.entries,8,0.0625\n",
               "Unit cost (mm2),Notes,Parameter\n4.5,\"wide, fast\",vec.count\n0.0625,,rob.entries\n",
               "parameter,area\nvec.count,4.5\nrob.entries,0.0625\n",
               "\xEF\xBB\xBFkey;cost\r\nvec.count;4,5\r\n\"rob.entries\";0,0625\r\n",
               "vec.count;4,5\nrob.entries;0,0625\n", "key,cost\nvec.count,\"4,5\"\nrob.entries,\"0,0625\"\n",
               "sep=:\nkey:cost\nvec.count:4.5\nrob.entries:0.0625\n",
               "Areas, in 7 nm\nVersion;3\n\nkey;cost\nvec.count;4.5\n;\nrob.entries;0.0625\n",
               "Areas\nvec.count\t4.5\n# a guess\nrob.entries\t0.0625\n",
               ",key,cost,\n,vec.count,4.5,\n,rob.entries,0.0625,\n");
  CAPTURE(table);
  CHECK(cost_in_file("c.csv", table) == 8.5);
}

TEST_CASE("a table of costs that could be misread is refused with its line and the cause") {
  const auto [table, cause] = GENERATE(Catch::Generators::table<std::string, std::string>(
      {{"vec_count,4.5\nrob.entries,1\n", "c.csv:1: unknown config key 'vec_count'"},
       {"lanes,4.5\nrob.entries,1\n", "c.csv:1: unknown config key 'lanes'"},
       {"vec.count,4,5\nrob.entries,0,5\n",
        "c.csv:1: this row has 3 cells for 2 columns; if 4,5 has a decimal comma"},
       {"key,cost\nvec.count,4,5\n", "c.csv:2: this row has 3 cells"},
       {"key,power,area\nvec.count,1,4\n", "c.csv:1: which of the columns key, power, area has the costs"},
       {"key,area cost,power cost\nvec.count,1,4\n", "c.csv:1: which of the columns"},
       {"key,count\nvec.count,1\n", "c.csv:1: which of the columns"},
       {"vec.count;1,234\n", "c.csv:1: the cost 1,234 can be read in two ways"},
       {"vec.count;1.234\nrob.entries;0,5\n", "c.csv:1: the cost 1.234 can be read in two ways"},
       {"vec.count 4.5\nrob.entries,1\n", "c.csv:1: a row needs a key and its cost"},
       {"vec.count,\nrob.entries,1\n", "c.csv:1: a cost must be a number"},
       {"vec.count,1\nvec.count,2\n", "c.csv:2: vec.count has two costs"},
       {"key,cost\n", "has no costs"}}));
  CHECK_THROWS_WITH(cost_in_file("c.csv", table), has(cause));
}

}  // namespace gfsim::test
