#include "support/threads/parallel.h"

namespace gfsim {
namespace {

class ParallelLoop final : SharedWork {
 public:
  ParallelLoop(std::size_t count, const std::function<void(std::size_t)>& job, unsigned threads)
      : SharedWork(threads), job_(job), end_(count) {}

  void run() {
    Lock lock = lock_pool();
    if (end_ > 1) offer();
    work_until(lock, [&] { return !has_task() && running_ == 0; });
    withdraw(lock);
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  bool has_task() const override { return next_ < end_; }

  void run_task(Lock& lock) override {
    const std::size_t index = next_++;
    ++running_;
    const std::exception_ptr failure = run_unlocked(lock, [&] { job_(index); });
    --running_;
    if (!failure || index >= end_) return;
    end_ = index;
    failure_ = failure;
  }

  const std::function<void(std::size_t)>& job_;
  std::size_t next_ = 0, running_ = 0, end_;
  std::exception_ptr failure_;
};

}  // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& job, unsigned threads) {
  ParallelLoop(count, job, threads).run();
}

}  // namespace gfsim
