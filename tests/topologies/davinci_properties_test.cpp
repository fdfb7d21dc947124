#include "sim/graph_json.h"
#include "tests/topologies/plain_core.h"
#include "tests/topologies/runs.h"

namespace gfsim::test {
namespace {

using davinci::Key;
using davinci::Stage;

// The same topology, as if its blocks and queues had been declared in another order.
Graph redeclared(const Graph& graph, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  Graph draft = graph;
  std::shuffle(draft.blocks.begin(), draft.blocks.end(), random);
  std::shuffle(draft.queues.begin(), draft.queues.end(), random);
  for (BlockNode& block : draft.blocks) {
    for (auto& [group, queues] : block.ports) {
      for (std::size_t& queue : queues) queue = draft.find_queue(graph.queues[queue].name);
    }
  }
  return draft;
}

// The same graph under a random schedule that keeps to its latency-0 and refill edges.
FrozenGraph rescheduled(const Graph& graph, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  Graph other = graph;
  for (int attempt = 0; attempt < 200; ++attempt) {
    const std::size_t a = random() % (other.blocks.size() - 1), b = a + 1;
    if (std::ranges::any_of(other.queues, [&](const QueueNode& queue) {
          return (queue.shape.latency == 0 || queue.shape.refill) &&
                 std::minmax(queue.producer, queue.consumer) == std::minmax(a, b);
        })) {
      continue;
    }
    const auto follow = [&](std::size_t& block) { block = block == a ? b : block == b ? a : block; };
    std::swap(other.blocks[a], other.blocks[b]);
    for (GaugeNode& gauge : other.gauges) follow(gauge.block);
    for (QueueNode& queue : other.queues) {
      follow(queue.producer);
      follow(queue.consumer);
    }
  }
  return std::make_shared<const Graph>(std::move(other));
}

}  // namespace

TEST_CASE("the blocks give the timestamps of a plain cycle-by-cycle loop, also when tags are scarce") {
  std::size_t deadlocks = 0;
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    CAPTURE(seed);
    davinci::Config config = random_config(seed).set(Key::semantics, seed / 3 % 2);
    const std::string text = random_trace(seed, 150);
    const pto::Trace trace = pto::load_trace(*pto::open_trace_text(text, "trace"));
    pto::DataFlow flow(config.semantics(), 1);
    std::uint64_t keys = 0;
    for (const pto::Record& record : trace.blocks.at(0))
      keys = std::max<std::uint64_t>(keys, std::ranges::max(flow.next(record).write_keys));
    config.set(Key::tile_tags, seed % 8 == 0 ? keys / 2 + 1 : keys + 4 + seed % 5);
    // The plain loop visits every cycle, so prices are kept low.
    for (const Key key : {Key::fast_bandwidth, Key::slow_bandwidth, Key::cube_bandwidth, Key::tma_bandwidth})
      config.set(key, 1U << 15);
    for (const Key key : {Key::macs_fp32, Key::macs_fp16, Key::macs_bf16, Key::macs_fp8, Key::macs_int8})
      config.set(key, 1U << 20);

    TimedRun run = timed_run(config, text);
    REQUIRE(run.timeline.cores[0] == PlainCore(config, trace).run());
    REQUIRE((run.result.deadlocked() != nullptr) == (run.timeline.cores[0].size() < 150));
    deadlocks += run.result.deadlocked() != nullptr ? 1 : 0;
  }
  CHECK(deadlocks > 0);
  CHECK(deadlocks < 12);
}

TEST_CASE("lanes past the first 64 complete in order when many finish at once or take over 64 cycles") {
  davinci::Config config = davinci::Config().with("frontend_width.width=16");
  config.set(Key::rob_entries, 512).set(Key::scalar_count, 70).set(Key::vec_count, 90).set(Key::tma_count, 3);
  config.set("scalar_cost.tassign_latency=" + GENERATE(as<std::string>(), "1", "64", "70"));
  const std::string text = pto::generate_trace({.kernel = "random-dense", .records = 900});
  TimedRun run = timed_run(config, text);
  REQUIRE(run.timeline.cores[0].size() == 900);
  CHECK(std::ranges::max(run.timeline.cores[0], {}, &davinci::Executed::lane).lane == 89);
  CHECK(run.timeline.cores[0] ==
        PlainCore(config, pto::load_trace(*pto::open_trace_text(text, "trace"))).run());
}

TEST_CASE("skipping idle epochs changes no timestamp or statistic") {
  for (std::uint64_t seed = 100; seed < 124; ++seed) {
    CAPTURE(seed);
    const davinci::Config config = random_config(seed).set(Key::semantics, seed / 3 % 2);
    const std::string trace = random_trace(seed, 200);
    const TimedRun skipping = timed_run(config, trace), stepping = timed_run(config, trace, every_epoch);
    REQUIRE(skipping.result.cores.at(0).retired == 200);
    REQUIRE(skipping.timeline.cores == stepping.timeline.cores);
    REQUIRE(skipping.result.cores == stepping.result.cores);
  }
}

TEST_CASE("the order in which blocks are declared, or run where no edge orders them, changes nothing") {
  for (std::uint64_t seed = 200; seed < 212; ++seed) {
    CAPTURE(seed);
    const davinci::Config config = random_config(seed);
    const FrozenGraph graph = davinci::elaborate(config);
    REQUIRE(to_json(*freeze(redeclared(*graph, seed))) == to_json(*graph));

    const FrozenGraph other = rescheduled(*graph, seed);
    REQUIRE(to_json(*other) != to_json(*graph));
    const std::string trace = random_trace(seed, 200);
    REQUIRE(timed_run(config, trace, [&](const FrozenGraph&) { return prebuilt(other); }).timeline.cores ==
            timed_run(config, trace).timeline.cores);
  }
}

TEST_CASE("mean occupancies agree with the timestamps") {
  for (std::uint64_t seed = 300; seed < 312; ++seed) {
    CAPTURE(seed);
    const davinci::Config config = random_config(seed);
    const std::string trace = random_trace(seed, 200);
    const TimedRun run = timed_run(config, trace);
    const davinci::CoreResult& core = run.result.cores.at(0);
    std::map<std::string, Time> spent;
    for (const davinci::Executed& at : run.timeline.cores.at(0)) {
      const std::string lane = davinci::Lane{pto::engine_of(at.opcode), at.lane}.name();
      spent["rob"] += at[Stage::retire] - at[Stage::alloc];
      spent["renamed"] += at[Stage::dispatch] - at[Stage::rename];
      spent["issued." + lane] += at[Stage::start] - at[Stage::issue];
      spent["engine." + lane] += at[Stage::complete] - at[Stage::start];
    }
    for (const auto& [label, cycles] : spent) {
      REQUIRE(core.occupancy_of(label).mean ==
              static_cast<double>(cycles) / static_cast<double>(core.cycles));
    }
    const davinci::RunResult unmetered = davinci::run(config, *pto::open_trace_text(trace, "trace"));
    for (const Occupancy& gauge : unmetered.cores.at(0).occupancy)
      REQUIRE(gauge.mean == core.occupancy_of(gauge.name).mean);
  }
}

}  // namespace gfsim::test
