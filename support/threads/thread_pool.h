// The process's one pool of threads. Use it through parallel.h and pipeline.h.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <vector>

#include "support/threads/cancellation.h"

namespace gfsim {

// Those that this process may run on, which on a cluster's node can be far fewer than it has.
unsigned usable_processors();

// Work that comes in tasks. Its owner runs them while it waits, and idle threads of the pool help. So work
// never waits for a free thread, and nested work needs no more threads than there are processors.
class SharedWork {
 public:
  SharedWork(const SharedWork&) = delete;
  SharedWork& operator=(const SharedWork&) = delete;

 protected:
  // One mutex guards the pool and the state of all work. All that follows is called with it held.
  using Lock = std::unique_lock<std::mutex>;
  static Lock lock_pool();

  explicit SharedWork(unsigned threads);
  virtual ~SharedWork() = default;

  // Lets the pool help from now on, or tells it of a new task.
  void offer();
  // Runs tasks of this work, and of work that those have started, until `done`.
  void work_until(Lock& lock, const std::function<bool()>& done);
  // Waits for the tasks under way, and starts no more. It must be called before the work is destroyed.
  void withdraw(Lock& lock);
  // Calls `task` with the mutex released, and returns what it throws.
  std::exception_ptr run_unlocked(Lock& lock, const std::function<void()>& task);

 private:
  struct Pool;

  virtual bool has_task() const = 0;
  virtual void run_task(Lock& lock) = 0;

  bool wants_help() const { return offered_ && helpers_ + 1 < threads_ && has_task(); }

  unsigned threads_, helpers_ = 0;
  bool offered_ = false;
  std::vector<std::uint64_t> lineage_;  // the ids of the work that this is nested in, and then its own
  std::shared_ptr<CancellationScope::State> cancellation_ = CancellationScope::current();
};

}  // namespace gfsim
