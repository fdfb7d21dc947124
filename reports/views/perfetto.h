// A run for Perfetto: a process for each core, with a track for each lane, counters, and the transfers that
// each `observe` sees.
#pragma once

#include "reports/views/chrome_trace.h"

namespace gfsim {

class PerfettoWriter {
 public:
  PerfettoWriter(TextSink& out, const Selection& selection)
      : trace_(out, selection.cycles), selection_(selection) {}

  // Before a selected machine runs.
  void observe(std::uint32_t number, Machine& machine, const Outline& outline, bool of_trace);
  // Writes the work of the selected cycles, and perhaps a track for the critical path.
  Omissions finish(const analysis::RecordedRun& run, bool with_path);

 private:
  class MachineWriter;

  // What an `observe` saw. It waits here, since machines run side by side.
  struct Transfers {
    std::string name;
    Transfer transfer;
    const Layout& layout;
    std::vector<Time> times = {};
    std::vector<Word> tokens = {};
  };
  struct Observed {
    std::uint64_t process = 0;
    std::deque<Transfers> transfers = {};
  };

  void write_transfers(const Observed& observed);
  void write_path(const analysis::RecordedRun& run, std::uint64_t process);

  ChromeTrace trace_;
  Selection selection_;
  std::map<std::uint32_t, Observed> machines_;
  std::uint64_t shown_ = 0, arrows_from_outside_ = 0, arrows_backwards_ = 0;
};

}  // namespace gfsim
