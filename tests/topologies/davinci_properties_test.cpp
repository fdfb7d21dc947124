#include "sim/graph_json.h"
#include "tests/topologies/plain_core.h"
#include "tests/topologies/runs.h"

namespace gfsim::test {
namespace {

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

TEST_CASE(
    "the blocks give the timestamps of a plain cycle-by-cycle loop, also when tags and storage are scarce") {
  std::size_t deadlocks = 0;
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    CAPTURE(seed);
    Config config = random_config(seed).set("model.semantics", seed / 3 % 2);
    const std::string text = random_trace(seed, 150);
    const pto::Trace trace = pto::load_trace(*pto::open_trace_text(text, "trace"));
    pto::DataFlow flow(semantics_of(config), 1);
    std::uint64_t keys = 0;
    for (const pto::Record& record : trace.blocks.at(0))
      keys = std::max<std::uint64_t>(keys, std::ranges::max(flow.next(record).write_keys));
    config.set("rename.tile_tags", seed % 8 == 0 ? keys / 2 + 1 : keys + 4 + seed % 5);
    // The plain loop visits every cycle, so prices are kept low.
    for (const char* key :
         {"vec_cost.fast_bandwidth_bytes_per_cycle", "vec_cost.slow_bandwidth_bytes_per_cycle",
          "cube_cost.input_bandwidth_bytes_per_cycle", "tma_cost.bandwidth_bytes_per_cycle"})
      config.set(key, 1U << 15);
    for (const char* key :
         {"cube_cost.macs_per_cycle_fp32", "cube_cost.macs_per_cycle_fp16", "cube_cost.macs_per_cycle_bf16",
          "cube_cost.macs_per_cycle_fp8", "cube_cost.macs_per_cycle_int8"})
      config.set(key, 1U << 20);

    // A little less storage than the run would like makes rename wait.
    if (seed % 3 == 1)
      config.set("rename.tile_bytes",
                 timed_run(config, text).result.occupancy_of("tile_bytes").peak * 97 / 100);

    TimedRun run = timed_run(config, text);
    PlainCore plain(config, trace);
    REQUIRE(run.timeline.cores[0] == plain.run());
    REQUIRE(run.result.figures.at(0).second == plain.peak_live_bytes);
    REQUIRE((run.result.deadlocked()) == (run.timeline.cores[0].size() < 150));
    deadlocks += run.result.deadlocked() ? 1 : 0;
  }
  CHECK(deadlocks > 0);
  CHECK(deadlocks < 12);
}

TEST_CASE("lanes past the first 64 complete in order when many finish at once or take over 64 cycles") {
  Config config = default_davinci().with("frontend_width.width=16");
  config.set("rob.entries", 512).set("scalar.count", 70).set("vec.count", 90).set("tma.count", 3);
  config.set("scalar_cost.tassign_latency=" + GENERATE(as<std::string>(), "1", "64", "70"));
  const std::string text = pto::generate_trace({.kernel = "random-dense", .records = 900});
  TimedRun run = timed_run(config, text);
  REQUIRE(run.timeline.cores[0].size() == 900);
  CHECK(std::ranges::max(run.timeline.cores[0], {}, &Executed::lane).lane > 70 + 89 - 1);
  CHECK(run.timeline.cores[0] ==
        PlainCore(config, pto::load_trace(*pto::open_trace_text(text, "trace"))).run());
}

TEST_CASE("skipping idle epochs changes no timestamp or statistic") {
  for (std::uint64_t seed = 100; seed < 124; ++seed) {
    CAPTURE(seed);
    const Config config = random_config(seed).set("model.semantics", seed / 3 % 2);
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
    const Config config = random_config(seed);
    const FrozenGraph graph = config.elaborate();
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
    const Config config = random_config(seed);
    const std::string trace = random_trace(seed, 200);
    const TimedRun run = timed_run(config, trace);
    const CoreResult& core = run.result.cores.at(0);
    std::map<std::string, Time> spent;
    for (const Executed& at : run.timeline.cores.at(0)) {
      const std::string lane = run.result.outline->lanes.at(at.lane).name;
      spent["rob"] += at.stamps[stage::retire] - at.stamps[stage::alloc];
      spent["renamed"] += at.stamps[stage::dispatch] - at.stamps[stage::rename];
      spent["issued." + lane] += at.stamps[stage::start] - at.stamps[stage::issue];
      // An engine is free during a latency.
      if (!config.given("opcode.TLOAD.latency"))
        spent["engine." + lane] += at.stamps[stage::complete] - at.stamps[stage::start];
    }
    for (const auto& [label, cycles] : spent) {
      REQUIRE(run.result.occupancy_of(label).mean ==
              Approx(static_cast<double>(cycles) / static_cast<double>(core.cycles)));
    }
    const RunResult unmetered = gfsim::run(config, *pto::open_trace_text(trace, "trace"));
    for (const Occupancy& gauge : unmetered.occupancy)
      REQUIRE(gauge.mean == run.result.occupancy_of(gauge.name).mean);
  }
}

}  // namespace gfsim::test
