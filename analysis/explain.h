// Why a run took as long as it did.
#pragma once

#include <algorithm>

#include "analysis/record.h"

namespace gfsim::analysis {

// Cycle counts that no order of a run's tokens could beat. Each is the largest over the cores.
struct Bounds {
  std::string busiest_kind;  // of lane; empty if there are none
  Time engine = 0;           // its work, shared evenly among its lanes
  Time data_flow = 0;        // the longest chain of prices from producer to consumer; 0 with no data flow
  Time front_end = 0;        // the tokens over the narrowest rate that they all pass

  Time best() const { return std::max({engine, data_flow, front_end}); }
};

// The same input, simulated again with one thing changed.
struct WhatIf {
  std::string description;       // "another cube engine"
  std::vector<std::string> set;  // key=value, as --set takes them; empty for a change to the kernel
  Time cycles = 0;
};

struct HeavyToken {
  TokenName name;
  Time cycles = 0;  // on the critical path
};

// Tokens that have something in common, together.
struct HeavyGroup {
  std::string name;  // a source line, or an opcode with its shapes
  std::uint64_t tokens = 0;
  Time cycles = 0;
  TokenName heaviest = {};
  std::string cause = {};  // the largest among those cycles
};

// What the verdict blames, in a few words.
struct Bottleneck {
  std::string name;  // "the cube lanes", "ROB full"
  Time cycles = 0;
  bool is_bound =
      false;  // whether those cycles are a lower bound on the run, or else lie on the critical path
};

struct Explanation {
  std::string verdict;  // one sentence
  Bottleneck bottleneck;
  Time cycles = 0;
  // The first few of each, heaviest first. The groups are empty if the input has no such thing.
  std::vector<HeavyToken> heaviest;
  std::vector<HeavyGroup> heaviest_shapes, heaviest_lines;
  Bounds bounds;
  std::vector<WhatIf> what_ifs, kernel_what_ifs;  // best first
  std::size_t what_ifs_left_out = 0;              // as unable to gain over 1%
};

// All but the what-ifs, so it simulates nothing. The run has finished; its path is `run.path`.
Explanation explain(const RecordedRun& run);

// If a long trace keeps one kind of lane 99% busy, only the changes to that kind are worth their time, and
// the others are left out unless `all` is set.
void add_what_ifs(Explanation& explanation, const RecordedRun& run, const BackendChoice& backend,
                  bool all = false);

}  // namespace gfsim::analysis
