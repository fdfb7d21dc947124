#include <algorithm>
#include <map>
#include <set>

#include "sim/model.h"
#include "tests/harness/catch.h"
#include "tests/sweep/studies.h"

namespace gfsim::test {
namespace {

using Values = std::vector<std::uint64_t>;

Values values_of(const std::string& assignment) {
  const sweep::Axis axis(assignment, default_core());
  Values values;
  for (std::uint64_t i = 0; i < axis.size(); ++i) values.push_back(axis[i]);
  CHECK(sweep::Axis(axis.text(), default_core()).text() == axis.text());
  return values;
}

std::vector<Values> points_of(const sweep::Space& space) {
  std::vector<Values> points(space.size());
  for (std::size_t point = 0; point < space.size(); ++point) {
    for (std::size_t axis = 0; axis < space.axes().size(); ++axis)
      points[point].push_back(space.value(point, axis));
  }
  return points;
}

}  // namespace

TEST_CASE("an axis takes lists and ranges, in the order given and without repeats") {
  CHECK(values_of("rob.entries=64,32,128") == Values{64, 32, 128});
  CHECK(values_of(" rob.entries = [ 4_096, 0x10, ] ") == Values{4096, 16});
  CHECK(values_of("rob.entries=1..4") == Values{1, 2, 3, 4});
  CHECK(values_of("rob.entries=16..70:16") == Values{16, 32, 48, 64});
  CHECK(values_of("rob.entries=16:48:16") == Values{16, 32, 48});
  CHECK(values_of("rob.entries=3..81:x3") == Values{3, 9, 27, 81});
  CHECK(values_of("rob.entries=1..3,2..8:x2,0") == Values{1, 2, 3, 4, 8, 0});
  CHECK(values_of("model.semantics=frozen,\"standard\"") == Values{1, 0});
  CHECK(values_of("cube_cost.overlap_mode=true,false") == Values{1, 0});
  CHECK(values_of("rob.entries=1..9223372036854775807:x2").size() == 63);
}

TEST_CASE("an axis takes decimals, text and the arguments of a program") {
  KeySpec gigahertz = KeySpec::number("clock", 100, 50, 200, "");
  gigahertz.decimals = 2;
  const Config config(define_model("made up", {gigahertz, KeySpec::text("unit.*.name", "", "")}, {}));
  const auto options = [](const sweep::Axis& axis) {
    std::string text;
    for (std::uint64_t i = 0; i < axis.size(); ++i) text += axis.option_of(axis[i]) + ";";
    return text;
  };
  CHECK(options(sweep::Axis("clock=0.25..3:0.75", config).accepted()) == "--set clock=1;--set clock=1.75;");
  CHECK(options({"unit.a.name=load,'store'", config}) == "--set unit.a.name=load;--set unit.a.name=store;");
  CHECK(options({"arg.n=2..8:x4", config}) == "--arg n=2;--arg n=8;");
  CHECK(options({"arg.x=-1,0.5", config}) == "--arg x=-1;--arg x=0.5;");
  CHECK(options({"blocks=2", config}) == "--blocks 2;");
}

TEST_CASE("an axis that cannot be read is refused with the cause") {
  for (const auto& [assignment, cause] :
       std::map<std::string, std::string>{{"rob.entries", "is not key=values"},
                                          {"rob.entires=1", "did you mean 'rob.entries'"},
                                          {"rob.entries=", "not a whole number"},
                                          {"rob.entries=1,,2", "not a whole number"},
                                          {"rob.entries=1-4", "1..4"},
                                          {"rob.entries=1.5", "not a whole number"},
                                          {"rob.entries=32 64", "not a whole number"},
                                          {"rob.entries=8..4", "backwards"},
                                          {"rob.entries=1..4:0", "go nowhere"},
                                          {"rob.entries=0..4:x2", "go nowhere"},
                                          {"rob.entries=16:16:256", "FIRST..LAST:STEP"},
                                          {"rob.entries=1,2..1000000000000", "at most 100,000"},
                                          {"model.semantics=fozen", "\"standard\" or \"frozen\""}}) {
    CHECK_THROWS_WITH(sweep::Axis(assignment, default_core()), has(cause));
  }
}

TEST_CASE("a grid's last key changes fastest") {
  CHECK(points_of(space_of({"rob.entries=8,4", "vec.count=1..3"})) ==
        std::vector<Values>{{8, 1}, {8, 2}, {8, 3}, {4, 1}, {4, 2}, {4, 3}});
  CHECK(space_of({}).size() == 1);
}

TEST_CASE("a sample is distinct, ordered, and decided by its seed") {
  const std::vector<std::string> axes{"rob.entries=1..10", "vec.count=1..10"};
  const std::vector<Values> points = points_of(space_of(axes, {99, 7}));
  CHECK(std::set(points.begin(), points.end()).size() == 99);
  CHECK(std::ranges::is_sorted(points));
  CHECK(points_of(space_of(axes, {20, 7})) == points_of(space_of(axes, {20, 7})));
  CHECK(points_of(space_of(axes, {20, 7})) != points_of(space_of(axes, {20, 8})));
  CHECK(points_of(space_of(axes, {500, 7})) == points_of(space_of(axes)));
}

TEST_CASE("a sample spreads evenly over more combinations than a word can count") {
  const sweep::Space space = space_of({"cube_cost.macs_per_cycle_fp16=1..0x100_0000_0000",
                                       "cube_cost.macs_per_cycle_fp32=1..0x100_0000_0000"},
                                      {.points = 4000});
  std::map<Values, int> quarters;
  for (const Values& point : points_of(space)) ++quarters[{(point[0] - 1) >> 39, (point[1] - 1) >> 39}];
  REQUIRE(quarters.size() == 4);
  for (const auto& [quarter, count] : quarters) CHECK(std::abs(count - 1000) < 120);
}

TEST_CASE("a sweep past the limits is refused") {
  CHECK_THROWS_WITH(space_of({"rob.entries=1..2000", "issue_queue.entries=1..2000"}), has("--sample"));
  CHECK_THROWS_WITH(sweep::Study(default_core(), space_of({"rename.tile_tags=1..600000"}), {"a", "b"}),
                    has("1,000,000 rows"));
  CHECK_THROWS_WITH(space_of({"vec.count=1", "vec.count=2"}), has("varied twice"));
}

TEST_CASE("shards may be counted from 0 or from 1") {
  CHECK(sweep::Shard::parse("0/3").text() == "3/3");
  CHECK(sweep::Shard::parse("2/3").rows({default_core(), space_of({"rob.entries=1..5"}), {"a", "b"}}) ==
        std::vector<std::size_t>{1, 4, 6, 9});
  for (const char* text : {"4/3", "1/0", "1", "-1/3", "1/2/3"})
    CHECK_THROWS_WITH(sweep::Shard::parse(text), has("I/N"));
}

TEST_CASE("varying a key that cannot matter is mentioned") {
  const auto notes = [](const std::vector<std::string>& axes) {
    return sweep::Study(default_core(), space_of(axes), {"a"}).notes();
  };
  CHECK_THAT(notes({"vec_cost.unknown_latency=1,2"}).at(0), has("sized-v2"));
  CHECK(notes({"vec_cost.slow_compute_cycles=1,2", "model.price_policy=davincioo-v1,sized-v2"}).empty());
  CHECK_THAT(notes({"model.price_policy=davincioo-v1,sized-v1"}).at(0), has("is now \"sized-v2\""));
  CHECK(notes({"frontend_width.width=0,1,2"}).empty());
}

}  // namespace gfsim::test
