// Runs a trace on a graph that is one core, with a copy of it for each block.
#pragma once

#include "backends/run/core_feed.h"

namespace gfsim {

class CoreCopies {
 public:
  // The options outlive it.
  CoreCopies(Backend backend, std::string trace_name, const RunOptions& options);
  ~CoreCopies();

  // The next instructions of some blocks. Unless something observes them, they run on several threads.
  void feed(std::span<const pto::CoreProgram> parts);
  // A whole block, whose machine is then freed.
  void run_whole(const pto::CoreProgram& code);
  RunResult finish(const pto::TraceOverview& trace);

 private:
  class Copy;

  Backend backend_;
  const RunOptions& options_;
  RunResult result_;
  pto::Packer packer_;
  std::map<std::uint32_t, std::unique_ptr<Copy>> copies_;
};

}  // namespace gfsim
