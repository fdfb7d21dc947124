#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "support/threads.h"

namespace gfsim {

struct Pipeline {
  std::size_t slots;  // the places in which the caller keeps the items that are under way
  std::function<bool(std::size_t slot)> produce;  // returns false at the end
  std::vector<std::function<void(std::size_t slot)>> stages;
  // Makes what the stages need, on the caller's thread. Production starts meanwhile, unless it looks short.
  std::function<void()> prepare = [] {};
  bool looks_short = true;
};

// Takes each item through the stages. A stage sees one item at a time, in order, but on any of up to
// `threads` threads, the caller's among them: whichever stage is the slowest, none of them idles while there
// is work. What is thrown here is what one thread would have met first.
void run_pipeline(const Pipeline& pipeline, unsigned threads = usable_processors());

}  // namespace gfsim
