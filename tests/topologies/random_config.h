#pragma once

#include <random>

#include "topologies/davinci/config.h"

namespace gfsim::test {

// Small and odd sizes, so that every limit of the core binds now and then. It has tags enough for any test.
inline davinci::Config random_config(std::uint64_t seed) {
  using davinci::Key;
  std::mt19937_64 random(seed);
  davinci::Config config;
  const auto pick = [&](Key key, std::initializer_list<std::uint64_t> values) {
    config.set(key, values.begin()[random() % values.size()]);
  };
  for (const Key key : davinci::width_keys) pick(key, {1, 2, 3, 4, 7, 11});
  for (const Key key : davinci::lane_count_keys) pick(key, {1, 1, 2, 3, 5});
  pick(Key::rob_entries, {1, 3, 8, 21, 64, 100, 200});
  pick(Key::window_entries, {1, 2, 5, 8, 33});
  for (const Key key :
       {Key::tassign_latency, Key::scalar_unknown_latency, Key::vec_unknown_latency, Key::load_overhead}) {
    pick(key, {0, 1, 3, 70});
  }
  for (const Key key : {Key::fast_bandwidth, Key::cube_bandwidth, Key::tma_bandwidth})
    pick(key, {512, 1000, 65536});
  pick(Key::overlap_mode, {0, 1});
  pick(Key::price_policy, {0, 0, 1});
  return config;
}

}  // namespace gfsim::test
