#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "support/thread_pool.h"

namespace gfsim {

using PipelineStage = std::function<void(std::size_t slot)>;

// Takes the items that its owner pushes through the stages. The owner keeps the items that are under way, in
// `slots` places. A stage sees one item at a time, in order, but on any thread, the owner's among them.
class PipelineRun final : SharedWork {
 public:
  PipelineRun(std::size_t slots, std::vector<PipelineStage> stages, unsigned threads = usable_processors());
  ~PipelineRun() override;

  // Where the owner is to put the next item.
  std::size_t slot() const { return slot_; }
  // These wait for a free slot, and for the last item. They throw what one thread would have met first.
  void push();
  void finish();

 private:
  struct Stage {
    PipelineStage work;
    std::size_t done = 0;
    bool busy = false;
  };

  bool is_ready(std::size_t stage) const;
  bool has_task() const override;
  void run_task(Lock& lock, bool by_owner) override;
  void drain(Lock& lock);

  std::vector<Stage> stages_;
  std::vector<std::size_t> free_slots_, slot_of_item_;
  std::size_t slot_ = 0;
  std::size_t end_ = 0;  // the first item that is not pushed yet, or that a stage failed on
  bool is_alone_;
  std::exception_ptr failure_;
};

struct Pipeline {
  std::size_t slots;
  std::function<bool(std::size_t slot)> produce;  // on the caller's thread; returns false at the end
  std::vector<PipelineStage> stages;
  std::function<void()> prepare = [] {};
  bool looks_short = true;
};

// Pushes all that is produced. If producing fails, the earlier items are finished first.
void run_pipeline(const Pipeline& pipeline, unsigned threads = usable_processors());

}  // namespace gfsim
