// A run of DavinciOO for Perfetto: a process for each core, with a track for each engine.
#pragma once

#include "reports/critical_path.h"
#include "reports/views/chrome_trace.h"

namespace gfsim {

class PerfettoWriter {
 public:
  PerfettoWriter(TextSink& out, const Selection& selection)
      : trace_(out, selection.cycles), selection_(selection) {}

  // Before a selected core runs, for the counters of its ROB and windows. `labels` are those of Landmarks.
  void observe(std::uint32_t block, Machine& machine, std::span<const std::string> labels);
  // Writes the instructions that execute in a selected cycle, and a track for the path if there is one.
  Omissions finish(const RecordedRun& run, const CriticalPath* path);

 private:
  void write_core(const SelectedCore& selected, const davinci::Config& config);
  void write_path(const CriticalPath& path, const RecordedCore& core);

  ChromeTrace trace_;
  Selection selection_;
  std::map<std::uint32_t, std::uint64_t> processes_;  // of each block
  std::uint64_t shown_ = 0, arrows_from_outside_ = 0, arrows_backwards_ = 0;
};

}  // namespace gfsim
