#include <algorithm>
#include <cmath>

#include "sweep/output/report.h"
#include "tests/harness/catch.h"
#include "tests/sweep/studies.h"

namespace gfsim::test {
namespace {

// Six points, (rob.entries, vec.count) = (16, 1), (16, 2), (32, 1) ... (64, 2), which cost 2, 3, 3, 4, 5, 6.
struct Worked {
  explicit Worked(const char* within) {
    criteria.costs.set("rob.entries=0.0625", study.base);
    criteria.costs.set("vec.count=1", study.base);
    criteria.within.emplace(within);
    for (const Time cycles : {2000, 1500, 1030, 1000, 1100, 0, 400, 300, 206, 220, 200, 200}) {
      using enum sweep::Outcome::Status;
      outcomes.push_back({.status = cycles > 0 ? ok : deadlock, .cycles = cycles});
    }
  }
  sweep::Analysis analysis() const { return analyze(study, outcomes, criteria); }
  std::string verdict() const { return sweep::verdict({{study, outcomes}, criteria}); }

  sweep::Study study{default_core(), space_of({"rob.entries=16,32,64", "vec.count=1,2"}), {"a", "b"}};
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

TEST_CASE("a budget chooses the fastest point that it buys") {
  Worked worked("3%");
  worked.criteria.budget = 2.5;
  CHECK_THAT(worked.verdict(), has("No point within the budget of 2.5 is within 3%") &&
                                   has("rob.entries=16 --set vec.count=1"));
  worked.criteria.within.reset();
  worked.criteria.budget = 3;
  CHECK(worked.verdict() ==
        "Fastest within the budget of 3 (cost 3): --set rob.entries=32 --set vec.count=1");
  worked.criteria.budget = 1.5;
  CHECK_THROWS_WITH(worked.criteria.check(worked.study), has("the cheapest costs 2"));
}

TEST_CASE("a trace's weight is its exponent in the mean") {
  Worked worked("3%");
  worked.criteria.set_weight("b=3", worked.study.traces);
  const sweep::RatedPoint best = worked.analysis().ranked.front();
  CHECK(best.point == 4);
  CHECK(std::abs(best.slowdown - std::pow(1.1, 0.25)) < 1e-9);
  CHECK_THROWS_WITH(worked.criteria.set_weight("c=1", worked.study.traces),
                    has("not one of the sweep's traces"));
}

}  // namespace gfsim::test
