#include "sim/kernel/kernel.h"

#include <map>
#include <random>
#include <set>

#include "sim/kernel/id_pool.h"
#include "tests/harness/catch.h"

namespace gfsim::test {

TEST_CASE("the kernel runs exactly the turns that were asked for, in order, however many blocks there are") {
  std::mt19937_64 random(2);
  const std::size_t blocks = GENERATE(64, 200, 9000);
  Kernel kernel(blocks);
  std::set<std::pair<Time, std::size_t>> asked;
  std::vector<std::pair<Time, std::size_t>> ran;
  const auto ask = [&](Time now, Time when, std::size_t block) {
    asked.emplace(when, block);
    kernel.wake_at(now, when, block);
  };
  const auto turns = [&](std::size_t group, Time now, std::uint64_t due) -> std::uint64_t {
    for_each_bit(due, [&](std::size_t bit) { ran.emplace_back(now, group * group_blocks + bit); });
    if (due == 0 || asked.size() >= 3000) return 0;
    for (int i = 0; i < 2; ++i) {
      const Time when = now + 1 + random() % (random() % 2 == 0 ? 70 : 5000);
      ask(now, when, random() % blocks);
    }
    if (const std::size_t other = random() % blocks; other / group_blocks > group) ask(now, now, other);
    const std::uint64_t next = random() % 4 == 0 ? random() % 256 : 0;
    for_each_bit(next, [&](std::size_t bit) { asked.emplace(now + 1, group * group_blocks + bit); });
    return next;
  };
  ask(0, 0, 0);
  for (Time until = 0; kernel.next_event() != never; until += random() % 200) {
    kernel.run_groups(until, turns);
    kernel.idle_until(until);
  }
  CHECK(ran.size() >= 3000);
  CHECK(std::ranges::equal(ran, asked));
}

TEST_CASE("time past the limit is an error and does not wrap") {
  Kernel kernel(2);
  CHECK_THROWS_WITH(kernel.wake_at(0, time_limit, 1), has("2^48"));
}

TEST_CASE("a gauge's area is exact past 64 bits") {
  constexpr Time late = time_limit - 10;
  constexpr std::uint64_t many = 1U << 24, singles = 1U << 17;
  Gauge gauge;
  gauge.enter(3, many);
  for (std::uint64_t i = 0; i < singles; ++i) gauge.enter(late);
  gauge.leave(late + 1, many);
  for (std::uint64_t i = 1; i < singles; ++i) gauge.leave(late + 2);
  CHECK(gauge.level() == 1);
  CHECK((gauge.area(late + 5) == Area{many} * (late - 2) + 2 * singles + 3));
}

TEST_CASE("an id pool always hands out the lowest free id") {
  constexpr std::size_t ids = 10000;
  IdPool pool(ids);
  for (std::size_t id = 0; id < ids; ++id) pool.take();
  std::mt19937_64 random(3);
  std::set<std::size_t> free;
  for (int step = 0; step < 4000; ++step) {
    const std::size_t id = random() % ids;
    if (free.insert(id).second) pool.give_back(id);
    if (random() % 3 != 0) REQUIRE(pool.take() == free.extract(free.begin()).value());
  }
}

}  // namespace gfsim::test
