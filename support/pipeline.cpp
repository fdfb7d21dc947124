#include "support/pipeline.h"

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>

namespace gfsim {
namespace {

class Pipeline {
 public:
  using Step = std::function<bool(std::size_t stage, std::size_t slot)>;

  Pipeline(std::size_t slots, std::size_t stages, Step step)
      : slots_(slots), stages_(stages), step_(std::move(step)) {}

  void run(unsigned threads) {
    {
      std::vector<std::jthread> helpers;
      std::unique_lock lock(mutex_);
      while (stages_[0].done < 2 && ready(0)) step(0, lock);  // a job of one item is not worth a thread
      const std::size_t workers = end_ == SIZE_MAX ? std::min<std::size_t>(threads, stages_.size()) : 1;
      lock.unlock();
      while (helpers.size() + 1 < workers) helpers.emplace_back([this] { work(); });
      work();
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct Stage {
    std::size_t done = 0;
    bool busy = false;
  };

  bool ready(std::size_t stage) const {
    const std::size_t available = stage == 0 ? stages_.back().done + slots_ : stages_[stage - 1].done;
    return !stages_[stage].busy && stages_[stage].done < std::min(available, end_);
  }

  // The latest stage first: a thread then follows its item, which is in its cache.
  std::optional<std::size_t> choose() const {
    for (std::size_t stage = stages_.size(); stage-- > 0;)
      if (ready(stage)) return stage;
    return std::nullopt;
  }

  void work() {
    std::unique_lock lock(mutex_);
    while (stages_.back().done < end_) {
      if (const auto stage = choose())
        step(*stage, lock);
      else
        changed_.wait(lock);
    }
    changed_.notify_all();
  }

  void step(std::size_t stage, std::unique_lock<std::mutex>& lock) {
    const std::size_t item = stages_[stage].done;
    stages_[stage].busy = true;
    const bool has_more_work = choose().has_value();
    lock.unlock();
    if (has_more_work) changed_.notify_one();
    bool passed = false;
    std::exception_ptr failure;
    try {
      passed = step_(stage, item % slots_);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    stages_[stage].busy = false;
    if (passed) {
      ++stages_[stage].done;
    } else if (item < end_) {
      end_ = item;
      failure_ = failure;
    }
  }

  std::size_t slots_;
  std::vector<Stage> stages_;
  Step step_;
  std::size_t end_ = SIZE_MAX;  // the first item that is not there, or that a stage failed on
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::condition_variable changed_;
};

}  // namespace

void run_pipeline(std::size_t slots, const std::function<bool(std::size_t slot)>& produce,
                  const std::vector<std::function<void(std::size_t slot)>>& stages, unsigned threads) {
  Pipeline(slots, 1 + stages.size(), [&](std::size_t stage, std::size_t slot) {
    if (stage == 0) return produce(slot);
    stages[stage - 1](slot);
    return true;
  }).run(threads);
}

}  // namespace gfsim
