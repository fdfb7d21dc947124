#include "cli/commands/run_rtl.h"

#include <fmt/format.h>

#include "backends/choice.h"
#include "backends/rtl/backend.h"
#include "cli/machine_options.h"

namespace gfsim::cli {

Options RtlRun::options() {
  return rtl_.options() + Options{{"--waves-out", &waves_path_, "FILE",
                                   "With --backend rtl: write a VCD waveform of --cycles and --block"}};
}

BackendChoice RtlRun::backend(const Command& command, const std::string& name) {
  if (name != "rtl") {
    refuse_without(command, options(), "--backend rtl");
    return backend_named(name);
  }
  rtl_.chosen.waves = wants_waves();
  return rtl::choice(rtl_.load());
}

void RtlRun::open_waves(Outputs& outputs, const Selection& selection) {
  check_waves_name(waves_path_);
  waves_ = outputs.open(waves_path_);
  selection_ = selection;
}

void RtlRun::observe(std::uint32_t block, Machine& machine) {
  if (waves_ == nullptr || !selection_.has_block(block)) return;
  left_out_cores_ = recorded_block_.has_value();
  if (left_out_cores_) return;
  recorded_block_ = block;
  rtl::record_waves(machine, *this, selection_.cycles.begin, selection_.cycles.end);
}

void RtlRun::write(std::string_view text) {
  written_ = true;
  waves_->write(text);
}

void RtlRun::finish() const {
  if (waves_ == nullptr) return;
  if (!recorded_block_)
    throw Error(fmt::format("--waves-out: the trace has no block {}", selection_.block.value_or(0)));
  if (!written_)
    throw Error(fmt::format("--waves-out: the run ends before cycle {}", selection_.cycles.begin));
  if (left_out_cores_)
    note(fmt::format("the waveform shows only block {}; choose another with --block", *recorded_block_));
}

}  // namespace gfsim::cli
