#include "support/threads/pipeline.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace gfsim {

PipelineRun::PipelineRun(std::size_t slots, std::vector<PipelineStage> stages, unsigned threads)
    : SharedWork(threads), free_slots_(slots - 1), slot_of_item_(slots) {
  for (PipelineStage& stage : stages) stages_.push_back({std::move(stage)});
  std::iota(free_slots_.rbegin(), free_slots_.rend(), 1);
}

PipelineRun::~PipelineRun() {
  Lock lock = lock_pool();
  withdraw(lock);
}

// The slot that was freed last is the likeliest to be in the cache.
std::size_t PipelineRun::take_free_slot() {
  const std::size_t slot = free_slots_.back();
  free_slots_.pop_back();
  return slot;
}

void PipelineRun::admit(std::size_t slot) {
  if (!failure_) slot_of_item_[end_++ % slot_of_item_.size()] = slot;
  if (end_ > 1) offer();  // a job of one item is not worth a thread
}

void PipelineRun::push() {
  Lock lock = lock_pool();
  admit(free_slot_);
  work_until(lock, [&] { return failure_ || !free_slots_.empty(); });
  if (failure_) drain(lock);
  free_slot_ = take_free_slot();
}

void PipelineRun::finish() {
  Lock lock = lock_pool();
  drain(lock);
}

void PipelineRun::run(std::function<bool(std::size_t slot)> produce) {
  Lock lock = lock_pool();
  produce_ = std::move(produce);
  free_slots_.push_back(free_slot_);
  drain(lock);
}

void PipelineRun::drain(Lock& lock) {
  work_until(lock, [&] { return !has_task() && !producing_ && std::ranges::none_of(stages_, &Stage::busy); });
  if (failure_) std::rethrow_exception(failure_);
}

bool PipelineRun::is_ready(std::size_t stage) const {
  const std::size_t item = stages_[stage].done;
  return !stages_[stage].busy && item < end_ && (stage == 0 || item < stages_[stage - 1].done);
}

bool PipelineRun::has_task() const {
  for (std::size_t stage = 0; stage < stages_.size(); ++stage)
    if (is_ready(stage)) return true;
  return can_produce();
}

// The latest stage first: a thread then follows its item, which is in its cache.
void PipelineRun::run_task(Lock& lock) {
  for (std::size_t stage = stages_.size(); stage-- > 0;)
    if (is_ready(stage)) return run_stage(lock, stage);
  run_producer(lock);
}

void PipelineRun::run_producer(Lock& lock) {
  const std::size_t slot = take_free_slot();
  bool produced = false;
  producing_ = true;
  const std::exception_ptr failure = run_unlocked(lock, [&] { produced = produce_(slot); });
  producing_ = false;
  ended_ = !produced;
  if (!failure_) failure_ = failure;
  if (produced) admit(slot);
}

void PipelineRun::run_stage(Lock& lock, std::size_t index) {
  Stage& stage = stages_[index];
  const std::size_t item = stage.done, slot = slot_of_item_[item % slot_of_item_.size()];
  stage.busy = true;
  const std::exception_ptr failure = run_unlocked(lock, [&] { stage.work(slot); });
  stage.busy = false;
  if (!failure) {
    ++stage.done;
    if (index + 1 == stages_.size()) free_slots_.push_back(slot);
  } else if (item < end_) {
    end_ = item;
    failure_ = failure;
  }
}

}  // namespace gfsim
