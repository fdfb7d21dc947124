#include <algorithm>
#include <cmath>

#include "sweep/report.h"
#include "tests/harness/catch.h"
#include "tests/harness/files.h"
#include "tests/sweep/studies.h"

namespace gfsim::test {
namespace {

// Six points, (rob.entries, vec.count) = (16, 1), (16, 2), (32, 1) ... (64, 2), which cost 2, 3, 3, 4, 5, 6.
struct Worked {
  explicit Worked(const char* within) {
    criteria.costs.set("rob.entries=0.0625");
    criteria.costs.set("vec.count=1");
    criteria.within.emplace(within);
    for (const Time cycles : {2000, 1500, 1030, 1000, 1100, 0, 400, 300, 206, 220, 200, 200}) {
      using enum sweep::Outcome::Status;
      outcomes.push_back({.status = cycles > 0 ? ok : deadlock, .cycles = cycles});
    }
  }
  sweep::Analysis analysis() const { return analyze(study, outcomes, criteria); }
  std::string verdict() const { return sweep::verdict({study, outcomes, criteria}); }

  sweep::Study study{{}, space_of({"rob.entries=16,32,64", "vec.count=1,2"}), {"a", "b"}};
  sweep::Outcomes outcomes;
  sweep::Criteria criteria;
};

std::vector<std::size_t> numbers_of(const std::vector<sweep::RatedPoint>& points) {
  std::vector<std::size_t> numbers(points.size());
  std::ranges::transform(points, numbers.begin(), &sweep::RatedPoint::point);
  return numbers;
}

}  // namespace

TEST_CASE("points that finish on every trace are ranked by mean slowdown, and then by cost") {
  const sweep::Analysis analysis = Worked("3%").analysis();
  CHECK(analysis.best_cycles == std::vector<Time>{1000, 200});
  CHECK(numbers_of(analysis.ranked) == std::vector<std::size_t>{2, 3, 4, 1, 0});
  CHECK(analysis.ranked[0].slowdown == 1.03);
  CHECK(analysis.ranked[1].worst_slowdown == 1.1);
  CHECK(numbers_of(analysis.pareto_front) == std::vector<std::size_t>{0, 2});
}

TEST_CASE("a point exactly on the margin is within it") {
  CHECK(Worked("3%").analysis().within_count == 1);
  CHECK_THAT(Worked("3%").verdict(),
             has("(cost 3, at worst +3.00%, of 1 such point): --set rob.entries=32 --set vec.count=1"));
  CHECK_THAT(Worked("2.99%").verdict(), has("No point is within 2.99%"));
  CHECK(Worked("100%").analysis().cheapest_within->point == 0);
  CHECK_THROWS_WITH(sweep::Margin("0.03"), has("0.03% or 3%"));
  for (const char* text : {"-1%", "nan%", "%", "3x"})
    CHECK_THROWS_WITH(sweep::Margin(text), has("such as 3%"));
}

TEST_CASE("a key's effect is the mean slowdown at each of its values") {
  const sweep::KeyEffect effect = Worked("3%").analysis().effects.at(0);
  CHECK(effect.axis == 0);
  REQUIRE(effect.levels.size() == 3);
  CHECK(std::abs(effect.levels[0].slowdown - std::sqrt(2 * 1.5)) < 1e-9);
  CHECK(effect.levels[0].best_slowdown == 1.5);
  CHECK(effect.levels[2].points == 1);
}

TEST_CASE("more hardware that was slower is found along each key") {
  const sweep::Analysis analysis = Worked("3%").analysis();
  REQUIRE(analysis.reversal_count == 2);
  for (const sweep::Reversal& reversal : analysis.reversals) {
    CHECK(reversal.trace == reversal.axis);
    CHECK(reversal.smaller == 2);
    CHECK(reversal.larger == (reversal.axis == 0 ? 4 : 3));
  }
  Worked delays("3%");
  delays.study.space = space_of({"tma_cost.load_overhead_cycles=1..6"});
  CHECK(delays.analysis().reversal_count == 0);
}

TEST_CASE("costs are read from TOML or CSV, and count keys that are not varied") {
  const Scratch scratch;
  const auto cost_of = [&](const char* name, const char* contents) {
    sweep::Costs costs;
    costs.load(scratch.write(name, contents));
    return costs.of(davinci::Config().with("vec.count=3"));
  };
  CHECK(cost_of("c.toml", "[vec]\ncount = 0.1\n[rob]\nentries = 2") == 128.3);
  CHECK(cost_of("c.toml", "[costs]\n\"vec.count\" = 0.1\nrob.entries = 2") == 128.3);
  CHECK(cost_of("c.csv", "\xEF\xBB\xBFkey;cost\r\nvec.count;0.1\r\n\"rob.entries\";2\r\n") == 128.3);
  CHECK_THROWS_WITH(cost_of("c.toml", "\nvec.cuont = 1"), has("c.toml:2: unknown config key"));
  CHECK_THROWS_WITH(cost_of("c.toml", "vec.count = -1"), has("from 0 up"));
  CHECK_THROWS_WITH(cost_of("c.csv", "vec.count,1\nvec.count,2\n"), has("c.csv:2: vec.count has two costs"));
  CHECK_THROWS_WITH(cost_of("c.toml", "# none"), has("has no costs"));
}

}  // namespace gfsim::test
