#include "backends/run/core_copies.h"

#include <utility>

#include "backends/run/results_of_run.h"
#include "support/threads/cancellation.h"
#include "support/threads/parallel.h"

namespace gfsim {

class CoreCopies::Copy {
 public:
  Copy(CoreCopies& run, std::uint32_t block) : run_(run), result_{block}, waiting_{block} {}

  // A machine takes more memory than a few instructions, so those wait until there are more.
  void feed(const pto::CoreProgram& code) {
    constexpr std::size_t worth_a_machine = 400;
    result_.records += code.instructions.size();
    if (machine_ || result_.records >= worth_a_machine) {
      start();
      return simulate(code);
    }
    waiting_.instructions.insert(waiting_.instructions.end(), code.instructions.begin(),
                                 code.instructions.end());
    waiting_.operands.insert(waiting_.operands.end(), code.operands.begin(), code.operands.end());
  }

  void finish() {
    start();
    feed_->close();
    if (!result_.deadlock) advance();
    result_.cycles = result_.deadlock ? result_.deadlock->time : tracker_->cycles();
    feed_->conclude(result_, 0);
    const std::lock_guard lock(run_.result_mutex_);
    result_.occupancy = tracker_->finish(result_.cycles, run_.result_.totals);
    run_.result_.cores.push_back(std::move(result_));
  }

 private:
  void start() {
    if (machine_) return;
    machine_ = run_.backend_.instantiate();
    tracker_.emplace(*machine_, result_.block, run_.result_, run_.options_);
    feed_.emplace(*machine_, *tracker_, run_.packer_, *run_.result_.outline, 0);
    simulate(std::exchange(waiting_, {}));
  }

  void simulate(const pto::CoreProgram& code) {
    constexpr unsigned batches_between_checks = 256;
    feed_->queue(code);
    for (unsigned batches = 1; !result_.deadlock && feed_->top_up(); ++batches) {
      advance();
      if (batches % batches_between_checks == 0) throw_if_cancelled();
    }
  }

  void advance() {
    if (machine_->run() == Status::deadlocked) result_.deadlock = diagnose(*machine_);
    tracker_->report();
  }

  CoreCopies& run_;
  CoreResult result_;
  pto::CoreProgram waiting_;
  std::unique_ptr<Machine> machine_;
  std::optional<Tracker> tracker_;
  std::optional<CoreFeed> feed_;
};

CoreCopies::CoreCopies(Backend backend, std::string trace_name, const RunOptions& options)
    : backend_(std::move(backend)),
      options_(options),
      result_(start_result(backend_, true, options)),
      packer_(*backend_.graph, result_.outline->sources[0], std::move(trace_name)) {
  if (result_.outline->sources.size() > 1) {
    throw Error("the graph " + result_.graph->name +
                " has several sources, so its description must say which of them are cores to take a trace");
  }
}

CoreCopies::~CoreCopies() = default;

void CoreCopies::feed(std::span<const pto::CoreProgram> parts) {
  for (const pto::CoreProgram& code : parts) {
    if (std::unique_ptr<Copy>& copy = copies_[code.block]; !copy)
      copy = std::make_unique<Copy>(*this, code.block);
  }
  const auto feed_part = [&](std::size_t i) { copies_.at(parts[i].block)->feed(parts[i]); };

  if (parts.size() == 1) return feed_part(0);
  parallel_for(parts.size(), feed_part, is_observed(options_) ? 1 : usable_processors());
}

void CoreCopies::run_whole(const pto::CoreProgram& code) {
  Copy copy(*this, code.block);
  copy.feed(code);
  copy.finish();
}

void CoreCopies::run_in_parts(const std::function<const pto::CoreProgram*()>& next) {
  const pto::CoreProgram* code = next();
  if (code == nullptr) return;
  Copy copy(*this, code->block);
  for (; code != nullptr; code = next()) copy.feed(*code);
  copy.finish();
}

RunResult CoreCopies::finish(const pto::TraceOverview& trace) {
  for (auto& [block, copy] : copies_) std::exchange(copy, nullptr)->finish();
  add_overview(result_, trace);
  sum_up_cores(result_);
  return std::move(result_);
}

}  // namespace gfsim
