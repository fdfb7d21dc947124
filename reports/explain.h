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
  std::vector<WhatIf> what_ifs;
};

// All but the what-ifs, so it simulates nothing. The run must not have deadlocked.
Explanation explain(const RecordedRun& run);

}  // namespace gfsim
