// The part of `gfsim run` that is particular to `--backend rtl`.
#pragma once

#include "cli/rtl_options.h"
#include "reports/views/selection.h"
#include "sim/machine.h"
#include "support/output.h"

namespace gfsim::cli {

class RtlRun final : private TextSink {
 public:
  Options options();
  // Without the waveform.
  Options backend_options() { return rtl_.options(); }
  // The back end of that name. These options with another than the RTL are an Error.
  BackendChoice backend(const Command& command, const std::string& name);

  bool wants_waves() const { return !waves_path_.empty(); }
  void open_waves(Outputs& outputs, const Selection& selection);
  // Records the selected core, or else the first.
  void observe(std::uint32_t block, Machine& machine);
  // An Error if the selection left nothing to record.
  void finish() const;

 private:
  void write(std::string_view text) override;

  RtlOptions rtl_;
  std::string waves_path_;
  OutputFile* waves_ = nullptr;
  Selection selection_;
  std::optional<std::uint32_t> recorded_block_;
  bool written_ = false, left_out_cores_ = false;
};

}  // namespace gfsim::cli
