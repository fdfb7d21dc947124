#include "topologies/examples/examples.h"

#include <random>

#include "tests/harness/bench.h"
#include "tests/harness/catch.h"
#include "tests/harness/files.h"
#include "topologies/examples/banked_memory.h"
#include "topologies/examples/clock_bridge.h"
#include "topologies/examples/first_pipeline.h"
#include "topologies/examples/task_scheduler.h"

namespace gfsim::test {
namespace {

// When each task started and how long it is, by the queues into the workers. Tasks go by their tickets.
struct TaskStarts {
  explicit TaskStarts(const Bench& bench) {
    for (const auto& [kind, count] : {std::pair{"cube", 32}, std::pair{"vector", 64}}) {
      for (int worker = 0; worker < count; ++worker) {
        const std::string lane = std::string(kind) + ".route.out" + std::to_string(worker);
        const Words tickets = bench.values(lane, "ticket");
        const Times times = bench.times(lane, Transfer::pop);
        for (std::size_t i = 0; i < tickets.size(); ++i) of_task[tickets[i]] = times[i];
        workers_used[kind] += tickets.empty() ? 0 : 1;
      }
    }
  }

  std::map<Word, Time> of_task;
  std::map<std::string, int> workers_used;
};

}  // namespace

TEST_CASE("the shared cache fetches a line once for all who ask meanwhile, at the DRAM's pace") {
  Bench bench(examples::elaborate("shared_cache"));
  bench.feed("client0.source", "address", {0, 64}).feed("client1.source", "address", {8});
  bench.feed("client2.source", "address", {16});
  bench.run(500);
  CHECK(bench.feed("client3.source", "address", {70}).run() == Status::finished);
  CHECK(bench.values("classified", "miss") == Words{1, 0, 0, 1, 0});
  CHECK(bench.values("classified", "merged") == Words{0, 1, 1, 0, 0});
  CHECK(bench.values("classified", "hit") == Words{0, 0, 0, 0, 1});
  // The first miss starts in cycle 8. A line takes 8 cycles of the DRAM, and comes 100 later.
  CHECK(bench.times("dram.out") == Times{116, 124});
  CHECK(split(read_file(source_dir() / "topologies/examples/shared_cache.h"), '\n').size() < 80);
}

TEST_CASE("each example is a header of under 100 lines") {
  CHECK(examples::names().size() == 6);
  for (const std::string& name : examples::names()) {
    CHECK(split(read_file(source_dir() / "topologies/examples" / (name + ".h")), '\n').size() < 100);
    CHECK(examples::elaborate(name)->name == name);
  }
  CHECK_THROWS_WITH(examples::elaborate("clock_brige"), has("did you mean 'clock_bridge'"));
}

TEST_CASE("the first pipeline scales, clips and delays") {
  Bench bench(examples::elaborate("first_pipeline"));
  CHECK(bench.feed("samples", "level", {1, 1365, 1366}).run() == Status::finished);
  CHECK(bench.values("pipeline.out", "level") == Words{3, 4095, 4095});
  CHECK(bench.values("pipeline.out", "clipped") == Words{0, 0, 1});
  CHECK(bench.times("pipeline.out", Transfer::pop) == Times{12, 13, 14});
}

TEST_CASE("one client of the banked memory reads what another wrote") {
  const System system("top");
  examples::banked_memory(system, {.clients = 2, .banks = 3});
  Bench bench(system);
  bench.feed("client0.source", {{{"address", 4095}, {"write", 1}, {"data", 77}}});
  CHECK(bench.feed("client1.source", "address", {4095, 4092}).run() == Status::finished);
  CHECK(bench.values("client1.fork.out1", "data") == Words{77, 0});
  CHECK(bench.machine().contents(bench.machine().graph().find_block("bank0")).at(1365) == 77);
}

TEST_CASE("a client of the banked memory moves its credits once for each round trip") {
  const System system("top");
  examples::banked_memory(system, {.clients = 1, .credits = 2, .latency = 5});
  Bench bench(system);
  bench.feed("client0.source", "address", Words(21, 0)).run();
  // A cycle after each of credit, two crossbars and fork, and five in the bank.
  CHECK(bench.times("client0.credit.out").back() == 2 + 10 * 9);
}

TEST_CASE("the clock bridge scrambles every byte, at the pace of the link") {
  Bench bench(examples::elaborate("clock_bridge"));
  CHECK(bench.feed("link.source", "data", Words(400, 0xff)).run() == Status::finished);
  const Words bytes = bench.values("link.unpack.out", "data");
  REQUIRE(bytes.size() == 400);
  CHECK(Words(bytes.end() - 4, bytes.end()) == Words{0x01, 0x35, 0x52, 0xf4});
  const Times times = bench.times("link.unpack.out");
  CHECK(times[399] - times[119] == 280 * 2);
}

TEST_CASE("the task scheduler keeps all its workers busy with independent tasks") {
  Bench bench(examples::elaborate("task_scheduler"));
  std::vector<Values> tasks(192);
  for (Word i = 0; i < tasks.size(); ++i) tasks[i] = {{"kind", i % 3 == 0 ? 0U : 1U}, {"cycles", 1000}};
  CHECK(bench.feed("tasks", tasks).run() == Status::finished);
  CHECK(TaskStarts(bench).workers_used == std::map<std::string, int>{{"cube", 32}, {"vector", 64}});
  CHECK(bench.machine().active_until() / 200 == 10);
}

TEST_CASE("the task scheduler starts no task before its parents have finished") {
  constexpr Word count = 1000, cycles = 40;
  std::mt19937_64 random(1);
  std::vector<Values> tasks;
  while (tasks.size() < count) {
    tasks.push_back(
        {{"kind", random() % 2}, {"cycles", cycles}, {"parents", {random() % 256, random() % 32}}});
  }
  Bench bench(examples::elaborate("task_scheduler"));
  REQUIRE(bench.feed("tasks", tasks).run() == Status::finished);
  const TaskStarts starts(bench);
  Time least_gap = never;
  for (Word task = 0; task < count; ++task) {
    for (const Word back : tasks[task].back().elements) {
      if (back == 0 || back > task) continue;
      const Time start = starts.of_task.at(task), parent = starts.of_task.at(task - back);
      least_gap = std::min(least_gap, start - std::min(start, parent));
    }
  }
  // Seven queues lie between one worker and the next.
  CHECK(least_gap == cycles + 7);
}

}  // namespace gfsim::test
