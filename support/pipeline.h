#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "support/parallel.h"

namespace gfsim {

// Takes a stream of items through `produce`, which returns false at the end, and then through each of
// `stages`. The caller keeps the items, in `slots` places that are used in turn. A stage sees one item at a
// time, in order, but on any of up to `threads` threads, the caller's among them: whichever stage is the
// slowest, none of them idles while there is work. What is thrown here is what one thread would have met
// first.
void run_pipeline(std::size_t slots, const std::function<bool(std::size_t slot)>& produce,
                  const std::vector<std::function<void(std::size_t slot)>>& stages,
                  unsigned threads = usable_processors());

}  // namespace gfsim
