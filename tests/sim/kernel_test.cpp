#include "sim/kernel.h"

#include <map>
#include <random>
#include <set>

#include "sim/id_pool.h"
#include "tests/harness/catch.h"

namespace gfsim::test {

TEST_CASE("the kernel runs exactly the epochs that were asked for, near or far") {
  std::mt19937_64 random(2);
  Kernel kernel;
  std::map<Time, std::uint64_t> asked{{0, 1}}, ran;
  kernel.next = 1;
  const auto epoch = [&](Time now) {
    ran[now] = kernel.due;
    for (int i = 0; i < 2 && asked.size() < 3000; ++i) {
      const Time when = now + 1 + random() % (random() % 2 == 0 ? 70 : 5000);
      const std::uint64_t bit = std::uint64_t{1} << random() % 64;
      asked[when] |= bit;
      kernel.wake_at(now, when, bit);
    }
  };
  for (Time until = 0; kernel.next_event() != never; until += random() % 200) {
    kernel.run(until, epoch);
    kernel.idle_until(until);
  }
  CHECK(ran.size() >= 3000);
  CHECK(ran == asked);
}

TEST_CASE("time past the limit is an error and does not wrap") {
  Kernel kernel;
  CHECK_THROWS_WITH(kernel.wake_at(0, time_limit, 1), has("2^48"));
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
