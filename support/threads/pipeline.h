#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "support/threads/thread_pool.h"

namespace gfsim {

using PipelineStage = std::function<void(std::size_t slot)>;

// Takes items through stages. The owner keeps the items that are under way, in `slots` places. A stage sees
// one item at a time, in order, but on any thread, the owner's among them: whichever stage is the slowest, no
// thread idles while there is work. What is thrown is what one thread would have met first.
class PipelineRun final : SharedWork {
 public:
  PipelineRun(std::size_t slots, std::vector<PipelineStage> stages, unsigned threads = usable_processors());
  ~PipelineRun() override;

  // Either the owner fills `slot` and pushes it, again and again, and then waits for the last item ...
  std::size_t slot() const { return free_slot_; }
  void push();
  void finish();
  // ... or `produce` fills the slots, as the first stage, until it returns false.
  void run(std::function<bool(std::size_t slot)> produce);

 private:
  struct Stage {
    PipelineStage work;
    std::size_t done = 0;
    bool busy = false;
  };

  bool is_ready(std::size_t stage) const;
  bool can_produce() const { return produce_ && !producing_ && !ended_ && !failure_ && !free_slots_.empty(); }
  bool has_task() const override;
  void run_task(Lock& lock) override;
  void run_stage(Lock& lock, std::size_t index);
  void run_producer(Lock& lock);
  std::size_t take_free_slot();
  void admit(std::size_t slot);
  void drain(Lock& lock);

  std::function<bool(std::size_t slot)> produce_;
  std::vector<Stage> stages_;
  std::vector<std::size_t> free_slots_, slot_of_item_;
  std::size_t free_slot_ = 0;
  std::size_t end_ = 0;  // the first item that is not there yet, or that a stage failed on
  bool producing_ = false, ended_ = false;
  std::exception_ptr failure_;
};

struct Pipeline {
  std::size_t slots;
  std::function<bool(std::size_t slot)> produce;
  std::vector<PipelineStage> stages;
};

inline void run_pipeline(const Pipeline& pipeline, unsigned threads = usable_processors()) {
  PipelineRun(pipeline.slots, pipeline.stages, threads).run(pipeline.produce);
}

}  // namespace gfsim
