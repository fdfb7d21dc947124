#include "support/pipeline.h"

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <numeric>
#include <optional>

namespace gfsim {
namespace {

class PipelineRun {
 public:
  PipelineRun(const Pipeline& pipeline, std::size_t threads)
      : pipeline_(pipeline),
        threads_(threads),
        stages_(1 + pipeline.stages.size()),
        free_slots_(pipeline.slots),
        slot_of_item_(pipeline.slots) {
    std::iota(free_slots_.rbegin(), free_slots_.rend(), 0);
  }

  void run() {
    if (!pipeline_.looks_short) staff(2);
    try {
      pipeline_.prepare();
      if (starts_long_stream()) staff(stages_.size());
    } catch (...) {
      abandon();
      throw;
    }
    work();
    helpers_.clear();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct Stage {
    std::size_t done = 0;
    bool busy = false;
  };

  void staff(std::size_t workers) {
    while (helpers_.size() + 1 < std::min(workers, threads_))
      helpers_.push_back(start_thread([this] { work(); }));
  }

  // Opens the stages. A job of one item is not worth a thread.
  bool starts_long_stream() {
    std::unique_lock lock(mutex_);
    prepared_ = true;
    while (helpers_.empty() && stages_[0].done < 2 && ready(0)) step(0, lock);
    return end_ > 1;
  }

  void abandon() {
    const std::lock_guard lock(mutex_);
    end_ = 0;
    changed_.notify_all();
  }

  bool ready(std::size_t stage) const {
    const std::size_t item = stages_[stage].done;
    const bool has_input = stage == 0 ? !free_slots_.empty() : prepared_ && item < stages_[stage - 1].done;
    return has_input && !stages_[stage].busy && item < end_;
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
    const std::size_t item = stages_[stage].done, slot = take_slot(stage, item);
    stages_[stage].busy = true;
    const bool has_more_work = choose().has_value();
    lock.unlock();
    if (has_more_work) changed_.notify_one();
    bool passed = false;
    std::exception_ptr failure;
    try {
      passed = perform(stage, slot);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    stages_[stage].busy = false;
    if (passed) {
      ++stages_[stage].done;
      if (stage + 1 == stages_.size()) free_slots_.push_back(slot);
    } else if (item < end_) {
      end_ = item;
      failure_ = failure;
    }
  }

  // A new item gets the slot that was freed last, whose memory is the likeliest to be in the cache.
  std::size_t take_slot(std::size_t stage, std::size_t item) {
    std::size_t& slot = slot_of_item_[item % slot_of_item_.size()];
    if (stage == 0) {
      slot = free_slots_.back();
      free_slots_.pop_back();
    }
    return slot;
  }

  bool perform(std::size_t stage, std::size_t slot) const {
    if (stage == 0) return pipeline_.produce(slot);
    pipeline_.stages[stage - 1](slot);
    return true;
  }

  const Pipeline& pipeline_;
  std::size_t threads_;
  std::vector<Stage> stages_;
  std::vector<std::size_t> free_slots_, slot_of_item_;
  bool prepared_ = false;
  std::size_t end_ = SIZE_MAX;  // the first item that is not there, or that a stage failed on
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::jthread> helpers_;  // last, so that they are joined first
};

}  // namespace

void run_pipeline(const Pipeline& pipeline, unsigned threads) { PipelineRun(pipeline, threads).run(); }

}  // namespace gfsim
