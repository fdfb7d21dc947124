// The time between one timestamp of a token and the next.
#pragma once

#include <algorithm>

#include "backends/run/result.h"

namespace gfsim {

// What a token does from a stage's timestamp on. The last stage has no such span.
inline std::string span_meaning(const Outline& outline, std::size_t stage) {
  return stage == outline.executing ? "executing" : "waiting for " + outline.stages[stage + 1].name;
}

// A token's timestamps, made to rise. A stage that it did not pass lasts no time, so it has the next one's.
class Passage {
 public:
  Passage(const Executed& token, const RunResult& run)
      : stamps_(token.stamps), stages_(run.outline->stages.size()) {
    Time latest = 0;
    for (std::size_t stage = 0; stage < stages_; ++stage) {
      if (stamps_[stage] == never) continue;
      latest = stamps_[stage] = std::max(latest, stamps_[stage]);
      seen_ = true;
    }
    // If the run was cut short, a token that has not left is still where it was last seen.
    stays_ = run.status != Status::finished && stamps_[stages_ - 1] == never;
    if (stays_) latest = std::max(latest, run.cycles);
    for (std::size_t stage = stages_; stage-- > 0;)
      latest = stamps_[stage] = std::min(latest, stamps_[stage]);
  }

  bool seen() const { return seen_; }  // at any stage
  Time operator[](std::size_t stage) const { return stamps_[stage]; }
  // It is in the machine in the cycles [begin, end).
  Time begin() const { return stamps_[0]; }
  Time end() const { return stamps_[stages_ - 1] + (stays_ ? 0 : 1); }

  // The last stage that it has reached in a cycle, which is no earlier than that of stage `earliest`.
  std::size_t stage_at(Time cycle, std::size_t earliest = 0) const {
    while (earliest + 1 < stages_ && stamps_[earliest + 1] <= cycle) ++earliest;
    return earliest;
  }

 private:
  std::array<Time, max_named_stages> stamps_;
  std::size_t stages_;
  bool seen_ = false, stays_ = false;
};

}  // namespace gfsim
