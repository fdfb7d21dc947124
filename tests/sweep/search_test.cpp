#include "sweep/search/search.h"

#include <cmath>

#include "sweep/sweep.h"
#include "tests/harness/catch.h"
#include "tests/sweep/studies.h"
#include "traces/generate.h"

namespace gfsim::test {
namespace {

sweep::Input generated_input(const std::string& kernel) {
  const auto reader = pto::open_trace_text(pto::generate_trace({.kernel = kernel, .records = 150}), kernel);
  return sweep::Input::of(Workload::of_trace(std::make_shared<const pto::Trace>(pto::load_trace(*reader))));
}

Time chosen_cycles(const sweep::Findings& findings) {
  return findings.outcomes[findings.analysis.chosen.value().point].cycles;
}

}  // namespace

TEST_CASE("with a tenth of the runs, a search comes within 1% of the best that a budget buys", "[slow]") {
  const sweep::Input input = generated_input(GENERATE("flash-attention", "random-dense"));
  sweep::Plan plan{.axes = {{"rob.entries=4..128:x2"},
                            {"issue_queue.entries=1..16:x2"},
                            {"vec.count=1..4"},
                            {"cube.count=1,2"},
                            {"tma.count=1..3"}},
                   .costs = {{"rob.entries=0.1"},
                             {"vec.count=4"},
                             {"cube.count=6"},
                             {"tma.count=2"},
                             {"issue_queue.entries*vec.count=0.25"}}};
  const sweep::Findings all = sweep::sweep(plan, default_core(), {input});
  plan.sample = {.points = all.study.space.size() / 10, .adaptive = true};
  for (const double budget : {18, 24, 32, 45, 1000}) {
    CAPTURE(input.name, budget);
    plan.budget = budget;
    const sweep::Findings found = sweep::sweep(plan, default_core(), {input});
    CHECK(found.study.space.size() <= plan.sample.points);
    CHECK(chosen_cycles(found) * 100 <= chosen_cycles({all, plan.criteria(all.study)}) * 101);
    for (const sweep::RatedPoint& rated : found.analysis.ranked) CHECK(rated.cost <= budget);
  }
}

TEST_CASE("a search finds the cheapest point near the best among a trillion, and is repeatable") {
  // The cycles stop falling at a ROB of 100 and windows of 10, and too many lanes slow it down.
  const sweep::Study study(default_core(),
                           space_of({"rob.entries=0..20000", "issue_queue.entries=1..64", "vec.count=1..16",
                                     "rename.tile_tags=1..65536"},
                                    {300, 1, true}),
                           {"made up"});
  std::size_t calls = 0;
  const auto evaluate = [&](const sweep::Point& point) {
    ++calls;
    const Time lanes = point[2] > 5 ? point[2] - 5 : 5 - point[2];
    const Time cycles =
        100'000 / std::min<Word>(point[0], 100) + 10'000 / std::min<Word>(point[1], 10) + 100 * lanes;
    return sweep::Outcomes{{.status = sweep::Outcome::Status::ok, .cycles = cycles}};
  };
  const sweep::Criteria criteria =
      sweep::Plan{.costs = {{"rob.entries=1"}, {"issue_queue.entries=10"}}, .within = sweep::Margin("0%")}
          .criteria(study);
  const sweep::Visited visited = search(study, criteria, evaluate);
  CHECK(calls == visited.size());
  CHECK(calls <= 300);
  double cheapest = HUGE_VAL;
  for (const auto& [point, outcomes] : visited) {
    if (outcomes[0].cycles == 2000) cheapest = std::min(cheapest, criteria.costs.of(study.config(point)));
  }
  CHECK(cheapest <= 200 * 1.1);
  CHECK(search(study, criteria, evaluate) == visited);
}

}  // namespace gfsim::test
