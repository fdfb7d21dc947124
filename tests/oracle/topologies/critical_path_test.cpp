#include "backends/graph/graph_model.h"
#include "tests/analysis/recorded.h"
#include "tests/oracle/topologies/weaver.h"

namespace gfsim::test {
namespace {

struct OrderedRun {
  Time cycles = never;
  std::vector<std::vector<Word>> orders;  // the tokens of each queue, one after another
};

OrderedRun run_in_order(const Config& config, const Workload& workload) {
  OrderedRun seen;
  const RunResult result = run(
      config, workload, {.on_machine = [&](std::uint32_t, Machine& machine) {
        seen.orders.resize(machine.graph().queues.size());
        for (std::size_t queue = 0; queue < seen.orders.size(); ++queue)
          machine.watch(queue, Transfer::push,
                        [&order = seen.orders[queue], words = machine.graph().layout_of(queue).words()](
                            Time, const Word* token) { order.insert(order.end(), token, token + words); });
      }});
  if (result.status == Status::finished) seen.cycles = result.cycles;
  return seen;
}

// The same machine with one wait removed, or nothing if that makes no machine.
std::optional<Config> without_wait(Config config, const Setting& key) {
  const Word value = config[key.key];
  const bool is_room = key.key.ends_with(".depth") || key.key.ends_with(".credits");
  if (!is_room && !(key.key.ends_with(".latency") && value > 1 &&
                    config.find(key.key.substr(0, key.key.rfind('.')) + ".rate")))
    return std::nullopt;
  try {
    config.set(key.key, is_room ? 4 * value : 1).keep_graph();
    return config;
  } catch (const Error&) {
    return std::nullopt;
  }
}

// The path calls the output of a `queue` block by the block's own parameter, which sets the same thing.
bool is_on_path(const analysis::RecordedRun& run, std::string key) {
  if (run.path.keys.contains(key)) return true;
  const std::size_t out = key.rfind(".out.");
  return out != std::string::npos && run.path.keys.contains(key.replace(out, 5, "."));
}

}  // namespace

// A change that lets tokens overtake each other makes another run, of which the path says nothing.
TEST_CASE("on random topologies the critical path adds up, and removing a wait that is off it gains nothing",
          "[slow]") {
  std::size_t finished = 0, off_path = 0, gains_on_path = 0;
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    CAPTURE(seed);
    const Config config(graph_model(random_topologies(seed, 1)));
    const Workload workload = Workload::of_tokens({.count = 40, .seed = seed});
    const analysis::RecordedRun recorded = analysis::record(config, workload, {.until = 1'000'000});
    if (recorded.result.status != Status::finished) continue;
    ++finished;
    checked_explanation(recorded);
    const OrderedRun before = run_in_order(config, workload);
    for (const Setting& key : config.settings()) {
      const std::optional<Config> relieved = without_wait(config, key);
      if (!relieved) continue;
      const OrderedRun after = run_in_order(*relieved, workload);
      if (is_on_path(recorded, key.key)) {
        gains_on_path += after.cycles < before.cycles ? 1 : 0;
      } else if (after.orders == before.orders) {
        ++off_path;
        CAPTURE(key.key);
        CHECK(after.cycles >= before.cycles);
      }
    }
  }
  CHECK(finished >= 20);
  CHECK(off_path >= 200);
  CHECK(gains_on_path >= 10);
}

}  // namespace gfsim::test
