// The files of figures that `gfsim run` can write.
#pragma once

#include "cli/command.h"
#include "reports/run/occupancy.h"
#include "reports/run/timestamps.h"

namespace gfsim::cli {

class RunOutputs {
 public:
  Options options();
  // Opens the files, and adds to `run` what they need.
  void open(Outputs& outputs, const Graph& graph, bool of_trace, RunOptions& run);

  bool need_a_record() const { return timestamps_ != nullptr && !streamed_timestamps_; }
  void write_record(const analysis::RecordedRun& run) const;
  void finish(const RunResult& result);

 private:
  void check_columns(bool of_trace);

  std::string summary_path_, timestamps_path_, occupancy_path_, series_path_, sink_tokens_path_,
      observed_path_;
  std::string column_list_;
  std::vector<std::string> columns_, counted_fields_;
  std::uint64_t interval_ = 0;
  OutputFile *summary_ = nullptr, *timestamps_ = nullptr, *occupancy_ = nullptr, *series_file_ = nullptr;
  std::optional<TimestampsWriter> streamed_timestamps_;
  std::optional<OccupancySeries> series_;
};

}  // namespace gfsim::cli
