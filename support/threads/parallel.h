#pragma once

#include <cstddef>
#include <functional>

#include "support/threads/thread_pool.h"

namespace gfsim {

// Calls job(0) to job(count - 1), starting them in order on up to `threads` threads, the caller's among
// them. Once one throws no more are started, and the exception of the lowest is thrown here. It is cheap
// enough to call for each batch of a pipeline.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& job,
                  unsigned threads = usable_processors());

}  // namespace gfsim
