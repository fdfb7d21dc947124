#include "support/pipeline.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace gfsim {

PipelineRun::PipelineRun(std::size_t slots, std::vector<PipelineStage> stages, unsigned threads)
    : SharedWork(threads), free_slots_(slots - 1), slot_of_item_(slots), is_alone_(threads <= 1) {
  for (PipelineStage& stage : stages) stages_.push_back({std::move(stage)});
  std::iota(free_slots_.rbegin(), free_slots_.rend(), 1);
}

PipelineRun::~PipelineRun() {
  Lock lock = lock_pool();
  withdraw(lock);
}

void PipelineRun::push() {
  Lock lock = lock_pool();
  if (!failure_) slot_of_item_[end_++ % slot_of_item_.size()] = slot_;
  if (end_ > 1) offer();  // a job of one item is not worth a thread
  work_until(lock, [&] { return failure_ || !free_slots_.empty(); });
  if (failure_ || is_alone_) drain(lock);
  // The slot that was freed last is the likeliest to be in the cache.
  slot_ = free_slots_.back();
  free_slots_.pop_back();
}

void PipelineRun::finish() {
  Lock lock = lock_pool();
  drain(lock);
}

void PipelineRun::drain(Lock& lock) {
  work_until(lock,
             [&] { return stages_.back().done == end_ && std::ranges::none_of(stages_, &Stage::busy); });
  if (failure_) std::rethrow_exception(failure_);
}

bool PipelineRun::is_ready(std::size_t stage) const {
  const std::size_t item = stages_[stage].done;
  return !stages_[stage].busy && item < end_ && (stage == 0 || item < stages_[stage - 1].done);
}

bool PipelineRun::has_task() const {
  for (std::size_t stage = 0; stage < stages_.size(); ++stage)
    if (is_ready(stage)) return true;
  return false;
}

// The owner takes the earliest stage and its helpers the latest, so that a stage tends to stay in one cache.
void PipelineRun::run_task(Lock& lock, bool by_owner) {
  std::size_t index = by_owner ? 0 : stages_.size() - 1;
  while (!is_ready(index)) by_owner ? ++index : --index;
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

void run_pipeline(const Pipeline& pipeline, unsigned threads) {
  pipeline.prepare();
  PipelineRun run(pipeline.slots, pipeline.stages, threads);
  try {
    while (pipeline.produce(run.slot())) run.push();
  } catch (...) {
    run.finish();
    throw;
  }
  run.finish();
}

}  // namespace gfsim
