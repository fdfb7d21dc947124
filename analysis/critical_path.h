// The chain of events that set a run's length, and what each of its cycles was spent on.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "sim/types.h"

namespace gfsim::analysis {

struct Cause {
  enum class Kind : std::uint8_t {
    execution,   // a lane served a token, and the path waited for the result
    lane_busy,   // the next token was ready, and its lane was serving another
    imbalance,   // the same while another lane of that kind was idle
    resource,    // something was full, or had run out: a queue, a window, credits, a flag
    rate,        // a width, or an arbiter's turn
    latency,     // a fixed delay in a queue or a block
    not_before,  // the input held the token back
  };
  Kind kind = Kind::latency;
  std::string name;            // "execution: cube TMATMUL", "ROB full"
  std::string lane_kind = {};  // for the first three kinds
  std::string what = {};       // for the first two, the opcode that was served, if there is one
  std::string key = {};        // the size that would relieve it, if there is one
};

// The cycles [begin, end) of the path. While something full holds work up, the path runs through the tokens
// that will free it: the step names those, and has the full thing as its cause.
struct PathStep {
  Time begin = 0, end = 0;
  std::uint32_t core = 0, position = 0;  // in RecordedRun::cores
  std::uint32_t cause = 0;               // in CriticalPath::causes
  bool executing = false;                // whether a lane was serving the token in these cycles
};

struct CauseCycles {
  Cause cause;
  Time cycles = 0;
};

struct CriticalPath {
  std::size_t core = 0;  // in RecordedRun::cores: where it ends. Only on a chip does it pass through others
  std::vector<PathStep> steps;      // they cover the run's cycles from 0, in order and without gaps
  std::vector<CauseCycles> causes;  // largest first
  // The keys of all that it waits for, however briefly. While tokens keep their order, no other size matters.
  std::set<std::string> keys;
};

// For each of a core's `tokens` positions, the cycles of the steps that name it.
std::vector<Time> path_cycles_by_position(const CriticalPath& path, std::size_t core, std::size_t tokens);

}  // namespace gfsim::analysis
