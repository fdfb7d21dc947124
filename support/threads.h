#pragma once

#include <functional>
#include <thread>

namespace gfsim {

// Those that this process may run on, which on a cluster's node can be far fewer than it has.
unsigned usable_processors();

// A thread that is at work at once. Linux may queue a new thread behind its parent for milliseconds while
// other processors idle, as it does in virtual machines, and many runs are over by then.
std::jthread start_thread(std::function<void()> job);

}  // namespace gfsim
