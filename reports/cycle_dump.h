// The reference simulator's `--dump-cycles` text.
#pragma once

#include "reports/recorded_run.h"
#include "support/output.h"

namespace gfsim {

class CycleDump {
 public:
  explicit CycleDump(const davinci::Config& config) : config_(config) {}

  // Makes a run with these options record the tags that rename gives.
  void observe(davinci::RunOptions& options);
  // A line for each retired instruction, by alloc cycle, block and sequence.
  void write(const RecordedRun& run, TextSink& out) const;

 private:
  const davinci::Config& config_;
  std::map<std::uint32_t, std::vector<std::uint32_t>> written_tags_;  // of each block, in program order
};

}  // namespace gfsim
