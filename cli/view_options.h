// The options that ask for pictures of a run, the same in every command.
#pragma once

#include "cli/machine_options.h"
#include "reports/views/views.h"

namespace gfsim::cli {

class ViewOptions {
 public:
  Options options();
  // Only the report, and what narrows it.
  Options report_options();
  // What `--cycles` and `--block` say.
  Selection selection() const;
  // Opens the files. Unless `selection_has_other_use`, the user is told of a selection that narrows nothing.
  ViewRequest open(Outputs& outputs, bool selection_has_other_use = false) const;

 private:
  static constexpr std::uint64_t every_block = ~std::uint64_t{0};

  std::string report_path_, perfetto_path_, pipeview_path_, cycles_;
  std::uint64_t block_ = every_block;
  bool timeline_ = false;
};

// Names the inputs of a run in its report, with no folders. `machine` is a config or a graph, if one was
// given.
std::string report_title(const std::string& input, const std::string& machine,
                         const std::vector<std::string>& assignments);
// Writes the views, tells the user what they leave out, and returns the text timeline.
std::string write_views(Views& views, const std::string& title, const analysis::RecordedRun& run,
                        const analysis::Explanation* explanation = nullptr);

}  // namespace gfsim::cli
