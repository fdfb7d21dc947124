// The reference simulator's `--dump-cycles` text.
#pragma once

#include "support/output.h"
#include "topologies/davinci/run.h"

namespace gfsim {

class CycleDump {
 public:
  CycleDump(const davinci::Config& config, const pto::Trace& trace) : config_(config), trace_(trace) {}

  // Makes a run with these options record the tags that rename gives.
  void observe(davinci::RunOptions& options);
  // A line for each retired instruction, by alloc cycle, block and sequence.
  void write(const davinci::Timeline& timeline, TextSink& out) const;

 private:
  const davinci::Config& config_;
  const pto::Trace& trace_;
  std::map<std::uint32_t, std::vector<std::uint32_t>> written_tags_;  // of each block, in program order
};

}  // namespace gfsim
