// The options that choose what a machine runs, the same in every command: a trace or a program, or tokens.
#pragma once

#include "analysis/record.h"
#include "cli/launch_options.h"

namespace gfsim::cli {

struct TokenInput {
  Options options();
  // The tokens of `--tokens`, or else generated ones. Those from a pipe are kept, if they are to run `again`.
  Workload workload(const Command& command, bool again = true) const;
  // "tokens: ...\n"
  std::string heading() const;

  std::string path;
  TokenRecipe recipe;
  Time max_cycles = never;
};

struct InputOptions {
  Options options();
  // Refuses options that do not go together, and a machine that needs a trace but has none. Call it first.
  void check(const Command& command, const Graph& graph) const;

  bool is_trace() const { return !trace.empty(); }
  std::string trace_path() const;  // local or shipped
  std::unique_ptr<pto::Reader> open_trace() const { return launch.open(trace_path()); }
  std::string name() const {
    return is_trace() ? trace_path() : tokens.path.empty() ? "generated tokens" : tokens.path;
  }
  // What no output may replace.
  std::vector<std::string> files(std::string machine_file) const;
  // "trace: <path>\n"
  std::string heading() const;

  // For runs again and again. Of a trace, it has the records.
  Workload workload(const Command& command) const;
  // These add `--max-cycles`, and progress on the terminal.
  RunResult run(const Command& command, const Config& config, RunOptions options,
                Workload* kept = nullptr) const;
  analysis::RecordedRun record(const Command& command, const Config& config, RunOptions options) const;

  std::string trace;
  LaunchOptions launch;
  TokenInput tokens;
};

// Says who waits for what.
Exit report_stuck(const RunResult& result);

}  // namespace gfsim::cli
