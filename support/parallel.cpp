#include "support/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <vector>

namespace gfsim {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& job, unsigned threads) {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::size_t failed = count;
  std::exception_ptr failure;
  const auto work = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        job(index);
      } catch (...) {
        next = count;
        const std::lock_guard lock(mutex);
        if (index < failed) failure = std::current_exception();
        failed = std::min(failed, index);
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < std::min<std::size_t>(threads, count)) helpers.push_back(start_thread(work));
    work();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace gfsim
