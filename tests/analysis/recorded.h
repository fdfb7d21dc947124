// Traces written out in a test, and their recorded runs.
#pragma once

#include "analysis/explain.h"
#include "tests/harness/catch.h"
#include "tests/traces/trace_text.h"
#include "topologies/davinci/model.h"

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

inline std::shared_ptr<pto::Trace> trace_of(const std::string& text) {
  return std::make_shared<pto::Trace>(loaded(text));
}

inline analysis::RecordedRun record_core(const std::string& trace,
                                         const std::vector<std::string>& assignments = {}) {
  Config config(davinci::model());
  for (const std::string& assignment : assignments) config.set(assignment);
  return analysis::record(config, *pto::open_trace_text(trace, "trace"));
}

// On the critical path, of the causes whose names start so.
inline Time cycles_of(const analysis::RecordedRun& run, std::string_view name) {
  Time sum = 0;
  for (const auto& [cause, cycles] : run.path.causes) sum += cause.name.starts_with(name) ? cycles : 0;
  return sum;
}

// Checks what holds for every run: the path covers it with no gap, and no bound is above it.
inline analysis::Explanation checked_explanation(const analysis::RecordedRun& run) {
  analysis::Explanation explanation = analysis::explain(run);
  Time covered = 0;
  for (const analysis::PathStep& step : run.path.steps) {
    if (step.begin == covered && step.end > step.begin) covered = step.end;
  }
  CHECK(covered == run.result.cycles);
  CHECK(cycles_of(run, "") == run.result.cycles);
  CHECK(explanation.bounds.best() <= run.result.cycles);
  return explanation;
}

}  // namespace gfsim::test
