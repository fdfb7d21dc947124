// Why a run took as long as it did.
#pragma once

#include "reports/bounds.h"
#include "reports/critical_path.h"
#include "reports/what_if.h"

namespace gfsim {

struct HeavyInstruction {
  InstructionName name;
  Time cycles = 0;  // on the critical path
};

// The instructions of one source line, together.
struct HeavyLine {
  std::string source;
  std::uint64_t instructions = 0;
  Time cycles = 0;
};

struct Explanation {
  std::string verdict;  // one sentence
  Time cycles = 0;
  CriticalPath path;
  std::vector<HeavyInstruction> heaviest;  // the first few, heaviest first
  std::vector<HeavyLine> heaviest_lines;   // the same; empty if the trace names no source lines
  Bounds bounds;
  std::vector<WhatIf> what_ifs;       // best first
  std::size_t what_ifs_left_out = 0;  // as unable to gain over 1%
};

// All but the what-ifs, so it simulates nothing. The run has kept its prices, and has not deadlocked.
Explanation explain(const RecordedRun& run);

// If a long trace keeps one engine 99% busy, only the changes to that engine are worth their time, and the
// others are left out unless `all` is set.
void add_what_ifs(Explanation& explanation, const RecordedRun& run, const BackendChoice& backend,
                  bool all = false);

}  // namespace gfsim
