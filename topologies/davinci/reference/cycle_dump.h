// The reference simulator's `--dump-cycles` text.
#pragma once

#include "backends/run/run.h"
#include "support/output.h"

namespace gfsim::davinci {

class CycleDump {
 public:
  // A graph that is no DavinciOO core is an Error.
  explicit CycleDump(FrozenGraph graph);

  // Makes a run with these options record its timestamps, and the tags that rename gives.
  void observe(gfsim::RunOptions& options);
  // A line for each retired instruction, by alloc cycle, block and sequence.
  void write(const pto::Trace& trace, TextSink& out) const;

 private:
  FrozenGraph graph_;
  Outline outline_;
  gfsim::Timeline timeline_;
  std::map<std::uint32_t, std::vector<std::uint32_t>> written_tags_;  // of each block, in program order
};

}  // namespace gfsim::davinci
