// Traces written out in a test, and their runs.
#pragma once

#include "reports/recorded_run.h"
#include "tests/topologies/runs.h"
#include "tests/traces/trace_text.h"

namespace gfsim::test {

// A record on float32 vector tiles of 512 * `rows` bytes, which are numbered instead of addressed.
inline std::string tile_op(const std::string& opcode, const std::vector<int>& inputs = {},
                           const std::vector<int>& outputs = {}, int rows = 1, int block = 0) {
  const auto tiles = [&](const std::vector<int>& numbers) {
    std::string list;
    for (const int number : numbers)
      list += (list.empty() ? "" : ",") + (R"({"address":"0x)" + std::to_string(number)) +
              R"(00000","dtype":"float32","layout":"ND","shape":[)" + std::to_string(rows) + ",128]}";
    return "[" + list + "]";
  };
  return R"({"block_idx":)" + std::to_string(block) + R"(,"opcode":")" + opcode + R"(","input_tiles":)" +
         tiles(inputs) + R"(,"output_tiles":)" + tiles(outputs) + "}\n";
}

inline davinci::Config config_with(const std::vector<std::string>& assignments, davinci::Config config = {}) {
  for (const std::string& assignment : assignments) config.set(assignment);
  return config;
}

inline RecordedRun recorded(const std::string& trace, const davinci::Config& config = {}) {
  return record_run(config, std::make_shared<pto::Trace>(loaded(trace)));
}

}  // namespace gfsim::test
