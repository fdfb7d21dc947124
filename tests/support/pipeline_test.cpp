#include "support/threads/pipeline.h"

#include <array>
#include <numeric>
#include <set>

#include "support/error.h"
#include "tests/harness/catch.h"

namespace gfsim::test {

TEST_CASE("a pipeline takes every item through every stage once, in order") {
  const int count = GENERATE(0, 1, 2, 2000);
  const unsigned threads = GENERATE(1, 2, 8);
  const std::size_t slots = GENERATE(1, 4);
  std::vector<int> items(slots), received, expected(static_cast<std::size_t>(count));
  int produced = 0;

  run_pipeline({.slots = slots,
                .produce = [&](std::size_t slot) { return (items[slot] = produced++) < count; },
                .stages = {[&](std::size_t slot) { items[slot] += 7; },
                           [&](std::size_t slot) { received.push_back(items[slot]); }}},
               threads);
  std::iota(expected.begin(), expected.end(), 7);
  CHECK(received == expected);
  CHECK(produced == count + 1);
}

TEST_CASE("a pipeline throws for its earliest item, having finished those before it") {
  const auto [bad_items, message] =
      GENERATE(table<std::array<int, 3>, std::string>({{{0, 9, 9}, "0 in 0"},
                                                       {{52, 51, 50}, "50 in 2"},
                                                       {{51, 50, 50}, "50 in 1"},
                                                       {{50, 51, 52}, "50 in 0"}}));
  std::array<int, 8> items{};
  int produced = 0, finished = 0;
  const auto check = [&, bad = bad_items](std::size_t stage, int item) {
    if (item == bad.at(stage)) throw Error(std::to_string(item) + " in " + std::to_string(stage));
  };
  const auto produce = [&](std::size_t slot) {
    check(0, items.at(slot) = produced++);
    return true;
  };
  const auto middle = [&](std::size_t slot) { check(1, items.at(slot)); };
  const auto last = [&](std::size_t slot) {
    check(2, items.at(slot));
    ++finished;
  };
  const unsigned threads = GENERATE(1, 3);
  CHECK_THROWS_WITH(run_pipeline({items.size(), produce, {middle, last}}, threads), message);
  CHECK(finished == std::stoi(message));
}

TEST_CASE("a pipeline whose stages keep up uses few of its slots") {
  std::set<std::size_t> used;
  int produced = 0;
  run_pipeline(
      {8, [&](std::size_t) { return ++produced < 100; }, {[&](std::size_t slot) { used.insert(slot); }}}, 1);
  CHECK(used == std::set<std::size_t>{0});
}

}  // namespace gfsim::test
