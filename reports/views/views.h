// The pictures of one run of DavinciOO.
#pragma once

#include "reports/html/report.h"

namespace gfsim {

class PerfettoWriter;

struct ViewRequest {
  bool any() const { return report != nullptr || perfetto != nullptr || pipeview != nullptr || timeline; }

  Selection selection;
  TextSink *report = nullptr, *perfetto = nullptr, *pipeview = nullptr;
  bool timeline = false;
};

class Views {
 public:
  explicit Views(const ViewRequest& request);
  ~Views();

  // As record_run, with the observers that the views need. A block that the trace lacks is an Error.
  RecordedRun record(const davinci::Config& config, std::shared_ptr<const pto::Trace> trace,
                     davinci::RunOptions options = {});
  // The same as record_stream. It keeps more than `keep` if a view needs that.
  RecordedRun record(const davinci::Config& config, pto::Reader& reader, davinci::RunOptions options = {},
                     Keep keep = Keep::timestamps);

  struct Written {
    std::string timeline;
    std::vector<std::string> notes;  // what the files leave out, for the user
  };
  // `title` heads the report. With no explanation, Perfetto lacks the critical path, and the report what-ifs.
  Written write(const std::string& title, const RecordedRun& run, const Explanation* explanation = nullptr);
  // For the report of a diff, which takes those of two runs.
  LevelStatistics& levels() { return levels_; }

 private:
  davinci::RunOptions observed(const davinci::Config& config, davinci::RunOptions options);
  void require_block(const pto::Trace& trace) const;
  Omissions write_report(const std::string& title, const RecordedRun& run, const Explanation* explanation);

  ViewRequest request_;
  std::unique_ptr<PerfettoWriter> perfetto_;
  LevelStatistics levels_;
  std::vector<std::string> labels_;
};

}  // namespace gfsim
