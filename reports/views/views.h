// The pictures of one run.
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

  const ViewRequest& request() const { return request_; }

  // The options with the observers that the views need, for `analysis::record`.
  RunOptions observed(RunOptions options, bool of_trace);

  struct Written {
    std::string timeline;
    std::vector<std::string> notes;  // what the files leave out, for the user
  };
  // `title` heads the report. With no explanation, Perfetto lacks the critical path, and the report what-ifs.
  // A selected block that the run lacks is an Error.
  Written write(const std::string& title, const analysis::RecordedRun& run,
                const analysis::Explanation* explanation = nullptr);
  // For the report of a diff, which takes those of two runs.
  Meters& meters() { return meters_; }

 private:
  ViewRequest request_;
  std::unique_ptr<PerfettoWriter> perfetto_;
  Meters meters_;
  std::optional<Outline> outline_;
};

}  // namespace gfsim
