#include "backends/jit.h"

#include "backends/choice.h"
#include "backends/graph/run.h"
#include "sim/kernel/block.h"
#include "tests/backends/small_graphs.h"
#include "tests/harness/bench.h"
#include "tests/topologies/runs.h"
#include "topologies/davinci/topology.h"

namespace gfsim::test {
namespace {

Words scaled_by(const Backend& backend, const Words& values) {
  Bench bench(backend.graph, [&](const FrozenGraph&) { return backend; });
  bench.feed("source", "value", values).run();
  return bench.values("pipeline.out", "value");
}

void check_same_as_prebuilt(const Config& config, const std::string& trace,
                            const std::string& backend = "specialized") {
  const TimedRun plain = timed_run(config, trace), fast = timed_run(config, trace, backend_named(backend));
  CHECK(fast.result.backend.name == backend);
  CHECK((fast.timeline.cores == plain.timeline.cores));
  CHECK((fast.result.cores == plain.result.cores));
}

}  // namespace

TEST_CASE("a build serves any constants, and no other structure, payload or expression", "[slow]") {
  const OwnCache cache;
  CHECK(default_backend(scaler_graph()).info.name == "prebuilt");
  const Backend first = jit(scaler, Scaling{});
  CHECK(first.info.name == "specialized");
  CHECK(first.info.cache == "miss");
  CHECK(scaled_by(first, {1, 100}) == Words{4, 301 % 256});

  for (const Backend& again : {jit(scaler, Scaling{.gain = 5}), default_backend(scaler_graph({.gain = 5}))}) {
    CHECK(again.info.cache == "hit");
    CHECK(again.info.build_key == first.info.build_key);
    CHECK(scaled_by(again, {1, 100}) == Words{6, 501 % 256});
  }
  CHECK_FALSE(find_specialized(scaler_graph({.stages = 3})));
  CHECK_FALSE(find_specialized(scaler_graph({.width = 9})));
  CHECK_FALSE(find_specialized(scaler_graph({.offset = 2})));
}

TEST_CASE("the shipped configs are specialized, at any price, with no compiler or cache") {
  const OwnCache cache;
  const ScopedVariable compiler("CXX", "no-such-compiler");
  for (const char* file : {"davinci1.toml", "davinci4.toml"}) {
    CAPTURE(file);
    const auto config =
        load_davinci(source_dir() / "configs" / file).with("tma_cost.bandwidth_bytes_per_cycle=96");
    CHECK(default_backend(config.elaborate()).info.cache == "shipped");
    CHECK(jit(davinci::build_core, config).info.cache == "shipped");
    check_same_as_prebuilt(config, random_trace(1, 300));
    CHECK(default_backend(config.with("rob.entries=63").elaborate()).info.name == "prebuilt");
  }
  CHECK_FALSE(std::filesystem::exists(cache.path("cache")));
}

TEST_CASE("the shipped families take DavinciOO at any usual size, and equal the form that runs any graph") {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    CAPTURE(seed);
    Config config =
        random_sizes(seed).with(seed < 12 ? "model.semantics=standard" : "model.semantics=frozen");
    config.set("rename.tile_tags", std::array{128, 1000, 32767}[seed % 3]);
    if (seed % 4 == 0) config.set("vec.count=40").set("rob.entries=300");
    CHECK(in_shipped_family(*config.elaborate()));
    check_same_as_prebuilt(config, random_trace(seed / 3, 300), "prebuilt");
  }
}

TEST_CASE("the shipped families take no graph that differs from them in more than sizes") {
  for (const char* setting : {"vec.count=62", "rename.tile_tags=127", "rename.tile_tags=32768"}) {
    CHECK_FALSE(in_shipped_family(*default_davinci().with(setting).elaborate()));
  }
  CHECK_FALSE(in_shipped_family(*scaler_graph()));
  Graph slower = *default_davinci().elaborate();
  slower.queues[slower.find_queue("execute.dispatched.vec0")].shape.latency = 1;
  CHECK_FALSE(in_shipped_family(*freeze(slower)));
}

TEST_CASE("a compiler that is missing or fails is an error that names the way out") {
  const OwnCache cache;
  const ScopedVariable missing("CXX", "no-such-compiler");
  CHECK_THROWS_WITH(specialized(scaler_graph()),
                    has("'no-such-compiler' was not found") && has("--backend prebuilt"));
  const ScopedVariable failing("CXX", ("sh " + cache.write("fail.sh", "echo 'no luck' >&2; exit 4")).c_str());
  CHECK_THROWS_WITH(specialized(scaler_graph()), has("status 4") && has("no luck"));
}

TEST_CASE("a graph past the limit is refused at once, and the default runs it prebuilt") {
  const OwnCache cache;
  cache.write("cache/specialized/other", "");
  const System system("long");
  auto stream = source(system, Hold());
  for (int i = 0; i < 1024; ++i) stream = pipeline(system, stream, {});
  sink(system, stream);
  CHECK_THROWS_WITH(specialized(system.freeze()), has("1026 blocks") && has("stops at 1024"));
  CHECK(default_backend(system.freeze()).info.name == "prebuilt");
}

TEST_CASE("specialized equals prebuilt across clocks, shared schedule slots and every operation", "[slow]") {
  Layout layout("Operands");
  for (const char* name : {"a", "b", "c"}) layout.add(name, name[0] == 'b' ? 7 : 64);
  layout.add("results", 64, op_names.size());
  const auto calculate = [](auto token, auto constant) {
    for (auto op = static_cast<std::size_t>(Op::add); op < op_names.size(); ++op) {
      token =
          token.with_element("results", op, Var::of(static_cast<Op>(op), token["a"], token["b"], token["c"]));
    }
    return token.with("c", (constant + token["a"]) ^ ~Word{0});
  };
  const System system("mixed");
  auto stream = compute(system, source(system, layout), calculate, Var::constant("k", 77));
  for (int i = 0; i < 70; ++i) {
    if (i == 40) stream = cdc(system.clock(3), stream);
    stream = pipeline(system.clock(stream.period()), stream, {});
  }
  sink(system.clock(3), stream);

  const auto transcript = [graph = system.freeze()](const BackendChoice& backend) {
    Bench bench(graph, backend);
    generate_tokens(graph, {.count = 60})->replenish(bench.machine());
    bench.feed("source", {{{"a", 9}, {"b", 0}}, {{"a", 0}, {"c", 5}}});
    CHECK(bench.run_with_back_pressure(1) == Status::finished);
    return bench.transcript();
  };
  CHECK((transcript(specialized) == transcript(prebuilt)));
}

TEST_CASE("a bad token in a loaded library is caught as one", "[slow]") {
  const System system("routed");
  sink(system, route(system, source(system, Hold()), {.by = &Hold::held, .outputs = 1}).front());
  Bench bench(system, specialized);
  CHECK_THROWS_AS(bench.feed("source", "held", {1}).run(), BadToken);
}

TEST_CASE("specialized equals prebuilt on the real traces with w4, wide and tight", "[slow]") {
  REQUIRE_SHARED_DATA();
  std::size_t checked = 0;
  for (const SharedCase& real : shared_cases()) {
    if (real.config_name != "w4" && real.config_name != "wide" && real.config_name != "tight") continue;
    const std::string trace = read_text(real.trace, std::size_t{1} << 28);
    for (const char* semantics : {"model.semantics=standard", "model.semantics=frozen"}) {
      CAPTURE(real.name, real.config_name, semantics);
      check_same_as_prebuilt(load_davinci(real.config).with(semantics), trace);
      check_same_as_prebuilt(load_davinci(real.config).with(semantics), trace, "prebuilt");
    }
    ++checked;
  }
  CHECK(checked > 0);
}

}  // namespace gfsim::test
