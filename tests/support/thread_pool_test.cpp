#include <atomic>
#include <latch>
#include <thread>

#include "support/error.h"
#include "support/threads/parallel.h"
#include "support/threads/pipeline.h"
#include "tests/harness/catch.h"

namespace gfsim::test {

TEST_CASE("a loop runs as many jobs at once as it is given threads, also within a stage") {
  std::latch all_there(3);
  int produced = 0;
  const auto meet = [&](std::size_t) { all_there.arrive_and_wait(); };
  run_pipeline(
      {2, [&](std::size_t) { return produced++ == 0; }, {[&](std::size_t) { parallel_for(3, meet, 3); }}});
  CHECK(all_there.try_wait());
}

TEST_CASE("nested loops run every job once, and throw for the lowest") {
  const unsigned threads = GENERATE(1, 2, 8);
  std::vector<int> runs(400);
  parallel_for(
      20, [&](std::size_t i) { parallel_for(20, [&](std::size_t j) { ++runs[20 * i + j]; }, threads); },
      threads);
  CHECK(std::ranges::count(runs, 1) == 400);
  const auto fail_from_7 = [](std::size_t i) {
    if (i >= 7) throw Error(std::to_string(i));
  };
  CHECK_THROWS_WITH(parallel_for(100, fail_from_7, threads), "7");
}

TEST_CASE("cancelling stops every thread of a call, and polls only on the caller's") {
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<int> started = 0, polls_elsewhere = 0;
  const auto spin = [&](std::size_t) {
    for (++started;; std::this_thread::yield()) throw_if_cancelled();
  };
  {
    const CancellationScope scope([&] {
      polls_elsewhere += std::this_thread::get_id() == caller ? 0 : 1;
      if (started >= 2) throw Error("stop");
    });
    CHECK_THROWS_WITH(parallel_for(100, spin, 2), "stop");
  }
  CHECK(started == 2);
  CHECK(polls_elsewhere == 0);
  CHECK_NOTHROW(throw_if_cancelled());
}

}  // namespace gfsim::test
