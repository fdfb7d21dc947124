#include "support/threads/thread_pool.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <system_error>
#include <thread>
#include <utility>

namespace gfsim {
namespace {
thread_local const std::vector<std::uint64_t>* running_lineage = nullptr;
}  // namespace

unsigned usable_processors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0
             ? CPU_COUNT(&allowed)
             : std::max(std::thread::hardware_concurrency(), 1U);
}

struct SharedWork::Pool {
  // It is never destroyed, since its threads sleep in it until the process ends. The child of a fork has
  // none of those threads, and starts afresh.
  static Pool& instance() {
    static Pool* const pool = [] {
      pthread_atfork(nullptr, nullptr, [] { new (&instance()) Pool; });
      return new Pool;
    }();
    return *pool;
  }

  // Runs one task of the oldest work that `suits`, if there is any.
  template <class Suits>
  bool help(Lock& lock, Suits suits) {
    const auto found = std::ranges::find_if(
        offered, [&](const SharedWork* work) { return work->wants_help() && suits(*work); });
    if (found == offered.end()) return false;
    SharedWork& work = **found;
    ++work.helpers_;
    work.run_task(lock);
    --work.helpers_;
    changed.notify_all();
    return true;
  }

  void serve() {
    Lock lock(mutex);
    while (true) {
      --idle;
      while (help(lock, [](const SharedWork&) { return true; })) {
      }
      ++idle;
      changed.wait(lock);
    }
  }

  void call_for_help(const SharedWork& work) {
    if (!work.wants_help()) return;
    changed.notify_all();
    if (idle > 0 || threads + 1 >= work.threads_ || refused) return;
    try {
      std::thread([this] { serve(); }).detach();
      ++threads;
      ++idle;
    } catch (const std::system_error&) {
      refused = true;  // at a limit on threads, the owners do the work
    }
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::vector<SharedWork*> offered;
  unsigned threads = 0, idle = 0;
  bool refused = false;
};

SharedWork::Lock SharedWork::lock_pool() { return Lock(Pool::instance().mutex); }

SharedWork::SharedWork(unsigned threads) : threads_(threads) {
  static std::atomic<std::uint64_t> next_id;
  if (running_lineage != nullptr) lineage_ = *running_lineage;
  lineage_.push_back(next_id++);
}

void SharedWork::offer() {
  if (!std::exchange(offered_, true)) Pool::instance().offered.push_back(this);
  Pool::instance().call_for_help(*this);
}

void SharedWork::work_until(Lock& lock, const std::function<bool()>& done) {
  Pool& pool = Pool::instance();
  // A task of unrelated work might be long, or wait for what this thread has under way.
  const auto is_nested = [&](const SharedWork& work) {
    return std::ranges::count(work.lineage_, lineage_.back()) > 0;
  };
  while (!done()) {
    if (has_task()) {
      run_task(lock);
    } else if (!pool.help(lock, is_nested)) {
      pool.changed.wait_for(lock, std::chrono::milliseconds(50));
      if (!cancellation_) continue;
      lock.unlock();
      poll_for_cancellation();
      lock.lock();
    }
  }
  pool.call_for_help(*this);
}

void SharedWork::withdraw(Lock& lock) {
  offered_ = false;
  std::erase(Pool::instance().offered, this);
  Pool::instance().changed.wait(lock, [&] { return helpers_ == 0; });
}

std::exception_ptr SharedWork::run_unlocked(Lock& lock, const std::function<void()>& task) {
  Pool::instance().call_for_help(*this);
  lock.unlock();
  std::exception_ptr failure;
  const auto* const outer = std::exchange(running_lineage, &lineage_);
  try {
    const CancellationScope scope(cancellation_);
    throw_if_cancelled();
    task();
  } catch (...) {
    failure = std::current_exception();
  }
  running_lineage = outer;
  lock.lock();
  return failure;
}

}  // namespace gfsim
