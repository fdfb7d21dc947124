// Runs a trace on a graph that is one core, with a copy of it for each block.
#pragma once

#include <mutex>

#include "backends/run/core_feed.h"

namespace gfsim {

inline bool is_observed(const RunOptions& options) {
  return !options.listeners.empty() || options.on_machine || options.recorder != nullptr;
}

class CoreCopies {
 public:
  // The options outlive it.
  CoreCopies(Backend backend, std::string trace_name, const RunOptions& options);
  ~CoreCopies();

  // The next instructions of some blocks. Unless something observes them, they run on several threads.
  void feed(std::span<const pto::CoreProgram> parts);
  // A whole block, whose machine is then freed.
  void run_whole(const pto::CoreProgram& code);
  // The same for one that comes in parts, until `next` gives null. Unless something observes them, several
  // threads may each run a block.
  void run_in_parts(const std::function<const pto::CoreProgram*()>& next);
  RunResult finish(const pto::TraceOverview& trace);

 private:
  class Copy;

  Backend backend_;
  const RunOptions& options_;
  RunResult result_;
  std::mutex result_mutex_;
  pto::Packer packer_;
  std::map<std::uint32_t, std::unique_ptr<Copy>> copies_;
};

}  // namespace gfsim
