#pragma once

#include <random>

#include "topologies/davinci/model.h"
#include "traces/record.h"

namespace gfsim::test {

inline Config default_davinci() { return Config(davinci::model()); }
inline Config load_davinci(const std::string& path) { return Config::load(path, {&davinci::model(), 1}); }
inline pto::Semantics semantics_of(const Config& config) {
  return davinci::is_frozen(config) ? pto::Semantics::frozen : pto::Semantics::standard;
}

struct KeyPicker {
  void operator()(std::string_view key, std::initializer_list<std::uint64_t> values) {
    config.set(key, values.begin()[random() % values.size()]);
  }
  Config config;
  std::mt19937_64 random;
};

// Small and odd sizes, so that every limit of the core binds now and then. It has tags enough for any test.
inline Config random_sizes(std::uint64_t seed) {
  KeyPicker pick{default_davinci(), std::mt19937_64(seed)};
  for (const std::string_view key : davinci::stage_width_keys) pick(key, {1, 2, 3, 4, 7, 11});
  for (const char* key : {"scalar.count", "vec.count", "cube.count", "tma.count"}) pick(key, {1, 1, 2, 3, 5});
  pick("rob.entries", {1, 3, 8, 21, 64, 100, 200});
  pick("issue_queue.entries", {1, 2, 5, 8, 33});
  for (const char* key : {"scalar_cost.tassign_latency", "scalar_cost.unknown_latency",
                          "vec_cost.unknown_latency", "tma_cost.load_overhead_cycles"})
    pick(key, {0, 1, 3, 70});
  for (const char* key : {"vec_cost.fast_bandwidth_bytes_per_cycle",
                          "cube_cost.input_bandwidth_bytes_per_cycle", "tma_cost.bandwidth_bytes_per_cycle"})
    pick(key, {512, 1000, 65536});
  for (const char* key : {"cube_cost.overlap_mode", "model.price_policy"}) pick(key, {0, 1});
  return pick.config;
}

// Also random policies, opcode tables and kinds of engine.
inline Config random_config(std::uint64_t seed) {
  KeyPicker pick{random_sizes(seed), std::mt19937_64(~seed)};
  pick("dispatch.policy", {0, 1});
  pick("issue_queue.policy", {0, 0, 1});
  pick("completion.buses", {1, 1, 2, 3});
  pick("rob.retire_width", {0, 0, 1, 2});
  pick("rename.tile_bytes", {0, std::uint64_t{1} << 40});
  if (pick.random() % 2 == 0) {
    pick("opcode.TADD.cycles", {0, 13});
    pick("opcode.TADD.bytes_per_cycle", {0, 1 << 14});
    pick("opcode.TADD.latency", {0, 1, 20});
    pick("opcode.TLOAD.latency", {3, 70});
  }
  if (pick.random() % 2 == 0) {
    pick("engine.store.count", {1, 2});
    pick.config.set("opcode.TSTORE.engine=store").set("opcode.TMOV.engine=tma");
  }
  return pick.config;
}

}  // namespace gfsim::test
