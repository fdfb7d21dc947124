#include "cli/rtl_options.h"

#include "support/error.h"
#include "support/output.h"

namespace gfsim::cli {

Options RtlOptions::options() {
  return {
      {"--rtl-dir", &chosen.directory, "DIR", "Your own SystemVerilog modules, in place of the shipped ones"},
      {"--rtl-patience", &chosen.patience, "CYCLES",
       "Give up on RTL that makes no progress for so long; default " + std::to_string(chosen.patience)}};
}

rtl::Options RtlOptions::load() const {
  rtl::Options options = chosen;
  options.on_note = note;
  return options;
}

void check_waves_name(const std::string& path) {
  if (path.ends_with(".fst") || path.ends_with(".fsdb") || path.ends_with(".ghw"))
    throw Error("--waves-out writes VCD; give " + path + " the extension .vcd");
}

void refuse_without(const Command& command, const Options& options, std::string_view needed) {
  for (const Option& option : options) {
    if (command.given.contains(option.name)) throw Error(option.name + " goes with " + std::string(needed));
  }
}

}  // namespace gfsim::cli
